/** What a check has found wrong, with what the operator should do about it. */
export class Finding extends Error {
  readonly remedy?: string;

  constructor(message: string, remedy?: string) {
    super(message);
    this.remedy = remedy;
  }
}

/** Thrown by a check that does not apply, or that needs one which has failed. */
export class Skipped extends Error {}

export interface Result {
  name: string;
  status: 'ok' | 'failed' | 'skipped';
  detail: string;
  remedy?: string;
}

export interface ReportOptions {
  print(line: string): void;
  /** Ends the running check, and skips the rest but for the cleaning up. */
  interrupted?: AbortSignal;
  /** The time that one check has. */
  timeoutMs?: number;
}

interface CheckOptions {
  /** For a failure that brings no remedy of its own. */
  remedy?: string;
  cleansUp?: boolean;
}

export const dollars = (usd: number): string => (usd < 0.01 ? 'less than $0.01' : `about $${usd.toFixed(2)}`);

/** `fetch` only says that it failed. Why is in the cause. */
const messageOf = ({ message, cause }: Error): string =>
  message === 'fetch failed' && cause instanceof Error ? `No connection: ${cause.message}` : message;

/** Runs checks one after another, and prints each result as it comes. A failure does not stop the later ones. */
export class Report {
  readonly results: Result[] = [];
  readonly print: ReportOptions['print'];
  readonly #options: ReportOptions;
  #running = new AbortController();

  constructor(options: ReportOptions) {
    this.#options = options;
    this.print = options.print;
  }

  /** Aborts when the running check is out of time, or is interrupted. */
  get signal(): AbortSignal {
    return this.#running.signal;
  }

  /** `run` says what it has seen, or throws. This gives whether the check passed. */
  async check(name: string, run: () => Promise<string>, { remedy, cleansUp }: CheckOptions = {}): Promise<boolean> {
    const { timeoutMs = 90_000 } = this.#options;
    const interrupted = cleansUp ? undefined : this.#options.interrupted;
    if (interrupted?.aborted) return false;
    const running = new AbortController();
    this.#running = running;
    const timer = setTimeout(() => running.abort(new Error(`No answer in ${timeoutMs / 1000} seconds.`)), timeoutMs);
    const interrupt = () => running.abort(new Skipped('Interrupted.'));
    interrupted?.addEventListener('abort', interrupt);
    const aborted = new Promise<never>((_, reject) => {
      running.signal.onabort = () => reject(running.signal.reason);
    });
    try {
      this.#record({ name, status: 'ok', detail: await Promise.race([aborted, run()]) });
      return true;
    } catch (error) {
      const detail = messageOf(error as Error);
      if (error instanceof Skipped) this.#record({ name, status: 'skipped', detail });
      else this.#record({ name, status: 'failed', detail, remedy: (error as Finding).remedy ?? remedy });
      return false;
    } finally {
      clearTimeout(timer);
      interrupted?.removeEventListener('abort', interrupt);
    }
  }

  #record(result: Result): void {
    this.results.push(result);
    const { name, status, detail, remedy } = result;
    this.print(`${(status === 'failed' ? 'FAILED' : status).padEnd(8)}${name}: ${detail}`);
    if (remedy) this.print(`${' '.repeat(8)}→ ${remedy}`);
  }
}
