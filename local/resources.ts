interface Resource {
  close(): unknown;
}

/** What a stack has opened. */
export class Resources {
  readonly #open: Resource[] = [];

  keep<Kept extends Resource>(resource: Kept): Kept {
    this.#open.push(resource);
    return resource;
  }

  /** Newest first, and each only once. */
  async close(): Promise<void> {
    for (const resource of this.#open.splice(0).reverse()) await resource.close();
  }
}
