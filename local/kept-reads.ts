import { LRUCache } from 'lru-cache';

const MOST_BYTES = 8e6;

/**
 * The table's answers since its last write. A client that polls an upload or reads page after page asks for the same
 * rows again and again, and dynalite takes several trips through the thread pool for each.
 */
export class KeptReads<Answer extends { body: Uint8Array }> {
  readonly #answers = new LRUCache<string, Answer>({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ body }, request) => body.length + request.length,
  });
  #writesBegun = 0;
  #writesEnded = 0;

  async read(request: string, ask: () => Promise<Answer>): Promise<Answer> {
    const kept = this.#answers.get(request);
    if (kept) return kept;
    const endedBefore = this.#writesEnded;
    const answer = await ask();
    // A write that ran at any time during the read may be missing from its answer.
    if (this.#writesBegun === endedBefore) this.#answers.set(request, answer);
    return answer;
  }

  /** Call the returned function when the write has ended. */
  beginWrite(): () => void {
    this.#writesBegun++;
    this.#answers.clear();
    return () => this.#writesEnded++;
  }
}
