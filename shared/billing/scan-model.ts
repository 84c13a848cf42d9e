import type { CallRecord } from '../ledger/records.ts';
import type { SmallModel } from '../reading/types.ts';
import type { Services } from '../services.ts';
import { askSmallModel } from './small-model.ts';

/** For one turn or request. That is four scans of the greatest length, or fewer where batches are tried again. */
const MOST_CALLS = 100;
/** Of the model's window. Rows of figures take twice the tokens of our estimate, and the reply needs room too. */
const MATERIAL_SHARE = 0.3;

/** The small model as `scan` uses it, on a user's account. */
export class ScanModel implements SmallModel {
  readonly materialTokens: number;
  readonly #services: Services;
  readonly #user: string;
  readonly #signal: AbortSignal;
  readonly #asked: ReturnType<typeof askSmallModel>[] = [];

  constructor(services: Services, user: string, signal: AbortSignal) {
    const { contextTokens, textRate } = services.smallModel.profile;
    this.materialTokens = Math.floor((MATERIAL_SHARE * contextTokens) / textRate);
    [this.#services, this.#user, this.#signal] = [services, user, signal];
  }

  async ask(request: Parameters<SmallModel['ask']>[0]): Promise<string | undefined> {
    if (this.#signal.aborted || this.#asked.length >= MOST_CALLS) return undefined;
    const asking = askSmallModel(this.#services, {
      ...request,
      user: this.#user,
      purpose: 'scan',
      signal: this.#signal,
    });
    this.#asked.push(asking);
    return (await asking).text;
  }

  /** For the ledger. It waits for any that were just stopped, since those are billed too. */
  async calls(): Promise<CallRecord[]> {
    return (await Promise.all(this.#asked)).flatMap(({ calls }) => calls);
  }
}
