/** A growing list of whole numbers. A large search has millions, and as objects they would keep the garbage collector busy. */
export class IntList {
  #values: Int32Array;
  length = 0;

  constructor(expectedLength = 0) {
    this.#values = new Int32Array(Math.ceil(expectedLength) + 16);
  }

  push(value: number): void {
    if (this.length === this.#values.length) this.#values = enlarged(this.#values);
    this.#values[this.length++] = value;
  }

  get(index: number): number {
    return this.#values[index] ?? 0;
  }

  /** A copy without the spare room. */
  toArray(): Int32Array {
    return this.#values.slice(0, this.length);
  }
}

/** A copy with room for more. */
export function enlarged(values: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(4 * values.length);
  larger.set(values);
  return larger;
}
