// Embedding calls on a user's account. Search works without them, so nothing here throws for a model or a limit.
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { QueryVector } from '../documents/passages.ts';
import { DogearError } from '../errors.ts';
import type { CallRecord } from '../ledger/records.ts';
import type { Embedder, TextKind } from '../model/embedder.ts';
import { ModelError } from '../model/model.ts';
import { NO_USAGE } from '../model/usage.ts';
import { range, sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import { estimateTokens } from '../text/tokens.ts';
import { pauseBefore, reserveSpend } from './billed-call.ts';

/** How long a process stops calling the model. The pause is longer after a refusal, such as a missing permission. */
const REST_MS = { refused: 600_000, slow: 60_000 };

/** A tokenizer may count more than the estimate. */
const TOKEN_MARGIN = 2;

/** What a process has learned of its embedding model. */
const health = new WeakMap<Embedder, { refusedUntil: number; slowUntil: number; missedQueries: number }>();

function healthOf(embedder: Embedder) {
  const known = health.get(embedder) ?? { refusedUntil: 0, slowUntil: 0, missedQueries: 0 };
  health.set(embedder, known);
  return known;
}

/** The embedding model, unless there is none or it has lately refused. */
export const usableEmbedder = ({ embedder, now }: Services): Embedder | undefined =>
  embedder && healthOf(embedder).refusedUntil <= now() ? embedder : undefined;

const costOf = (tokens: number, { usdPerMillionTokens }: Embedder) => (tokens * usdPerMillionTokens) / 1e6;

function recordOf({ now }: Services, embedder: Embedder, at: number, inputTokens: number): CallRecord {
  const costUsd = costOf(inputTokens, embedder);
  return { purpose: 'embedding', modelId: embedder.id, at, ms: now() - at, ...NO_USAGE, inputTokens, costUsd };
}

/** One call. A reply that does not hold a vector for each text counts as a failure. */
async function embedOnce(embedder: Embedder, texts: readonly string[], kind: TextKind, signal: AbortSignal) {
  const { vectors, tokens = sumOf(texts, estimateTokens) } = await embedder
    .embed(texts, kind, signal)
    .catch((error) => {
      // An abort looks like any unknown error, which would be remembered as a refusal.
      throw signal.aborted
        ? new ModelError('throttled', 'The embedding model was too slow.', { logFields: { reason: 'slow' } })
        : error;
    });
  const isSound = (vector: number[]) =>
    vector.length > 0 && vector.length === vectors[0]?.length && vector.every(Number.isFinite);
  if (vectors.length !== texts.length || !vectors.every(isSound)) {
    throw new ModelError('permanent', 'The embedding model gave no vectors.', { logFields: { reason: 'bad_reply' } });
  }
  return { vectors, tokens };
}

async function report(services: Services, embedder: Embedder, error: unknown, kind: TextKind): Promise<void> {
  const isRefusal = error instanceof ModelError && error.kind === 'permanent';
  if (isRefusal) healthOf(embedder).refusedUntil = services.now() + REST_MS.refused;
  services.log.error('embedding_failed', error, { model: embedder.id, texts: kind });
  if (isRefusal) await services.metrics.emit([{ values: { EmbeddingsRefused: 1 } }], {});
}

/** New calls start for this long, so that progress is stored often. Those that are under way then have a while to end. */
const STRETCH_MS = { starting: 30_000, inAll: 150_000 };

export interface EmbeddedPassages {
  /** Those of the first texts, up to the first that was not embedded. */
  vectors: number[][];
  call?: CallRecord;
  /** It ended for another cause than time, so more calls would not help. */
  failed: boolean;
}

/** Embeds as many of the texts as one stretch has time for. Throttled calls wait and are made again. */
export async function embedPassages(
  services: Services,
  embedder: Embedder,
  user: string,
  texts: readonly string[],
): Promise<EmbeddedPassages> {
  const at = services.now();
  const settle = await reserveSpend(
    services,
    user,
    costOf(TOKEN_MARGIN * sumOf(texts, estimateTokens), embedder),
  ).catch((error) => {
    if (!(error instanceof DogearError)) throw error;
  });
  if (!settle) return { vectors: [], failed: true };

  const { textsPerCall, callsAtOnce } = embedder;
  const startUntil = performance.now() + STRETCH_MS.starting;
  const signal = AbortSignal.timeout(STRETCH_MS.inAll);
  let tokens = 0;
  let failure: unknown;
  async function embedBatch(index: number, attempt = 0): Promise<number[][] | undefined> {
    if (failure || (attempt === 0 && index > 0 && performance.now() > startUntil)) return undefined;
    try {
      const reply = await embedOnce(
        embedder,
        texts.slice(index * textsPerCall, (index + 1) * textsPerCall),
        'passage',
        signal,
      );
      tokens += reply.tokens;
      return reply.vectors;
    } catch (error) {
      const pauseMs = signal.aborted ? Infinity : pauseBefore(error, attempt);
      if (pauseMs < Infinity) return services.sleep(pauseMs, signal).then(() => embedBatch(index, attempt + 1));
      failure ??= error;
      return undefined;
    }
  }
  // The first call goes alone, so that a refusal costs one call and not many.
  const first = await embedBatch(0);
  const later = range(1, Math.ceil(texts.length / textsPerCall) - 1);
  const batches = [first, ...(await pMap(later, (index) => embedBatch(index), { concurrency: callsAtOnce }))];
  const gap = batches.indexOf(undefined);
  const vectors = (gap < 0 ? batches : batches.slice(0, gap)).flatMap((batch) => batch ?? []);

  await settle(costOf(tokens, embedder));
  if (failure) await report(services, embedder, failure, 'passage');
  // A quota that let some calls through will let more through in the next stretch.
  const isBusy = failure instanceof ModelError && failure.kind === 'throttled';
  return {
    vectors,
    call: tokens ? recordOf(services, embedder, at, tokens) : undefined,
    failed: Boolean(failure) && !isBusy,
  };
}

/** How long a search waits for its query's vector, from when it was first asked for. */
const QUERY_WAIT_MS = { excerpts: 400, read: 1500 };

/** A call that is late goes on, since that opens the connection for the next one and may still serve a read. */
const QUERY_TIMEOUT_MS = 5000;

/** After this many queries in a row have gone without their vector, the next ones do not wait for one. */
const MISSES_BEFORE_REST = 2;

/** The user has no money left for the query. That is not the model's fault, so it does not count as a miss. */
const UNPAID = Symbol();
type QueryOutcome = QueryVector | typeof UNPAID | undefined;

/** Embeds the queries of one turn or one read, each once. */
export class QueryEmbedder {
  /** The calls that have been billed so far. */
  readonly calls: CallRecord[] = [];
  readonly #started = new Map<string, { at: number; vector: Promise<QueryOutcome> }>();
  readonly #services: Services;
  readonly #user: string;

  constructor(services: Services, user: string) {
    this.#services = services;
    this.#user = user;
  }

  /** Starts on a query that is likely to be wanted, so that the call runs beside other work. */
  start(text: string): void {
    const embedder = usableEmbedder(this.#services);
    if (!embedder || this.#started.has(text) || healthOf(embedder).slowUntil > this.#services.now()) return;
    this.#started.set(text, { at: performance.now(), vector: this.#call(embedder, text) });
  }

  /** These two are a shelf's `embedQuery`. They give nothing where the vector is not there in time. */
  readonly forExcerpts = (text: string) => this.#await(text, QUERY_WAIT_MS.excerpts);
  readonly forRead = (text: string) => this.#await(text, QUERY_WAIT_MS.read);

  async #await(text: string, waitMs: number): Promise<QueryVector | undefined> {
    this.start(text);
    const { embedder, now, metrics } = this.#services;
    const started = this.#started.get(text);
    if (!embedder || !started) return undefined;
    const waiting = new AbortController();
    const leftMs = Math.max(0, started.at + waitMs - performance.now());
    const deadline = sleep(leftMs, undefined, { signal: waiting.signal }).catch(() => undefined);
    const vector = await Promise.race([started.vector, deadline]);
    waiting.abort();
    if (vector === UNPAID) return undefined;
    const known = healthOf(embedder);
    known.missedQueries = vector ? 0 : known.missedQueries + 1;
    if (known.missedQueries >= MISSES_BEFORE_REST) known.slowUntil = now() + REST_MS.slow;
    if (!vector) await metrics.emit([{ values: { QueriesNotEmbedded: 1 } }], {});
    return vector;
  }

  async #call(embedder: Embedder, text: string): Promise<QueryOutcome> {
    const services = this.#services;
    const at = services.now();
    // A query costs about a millionth of a dollar, which is the least that is counted, so its estimate is never corrected.
    const usd = costOf(estimateTokens(text), embedder);
    if (!(await reserveSpend(services, this.#user, usd).catch(() => undefined))) return UNPAID;
    try {
      const signal = AbortSignal.timeout(QUERY_TIMEOUT_MS);
      const { vectors, tokens } = await embedOnce(embedder, [text.toWellFormed()], 'query', signal);
      this.calls.push(recordOf(services, embedder, at, tokens));
      return { model: embedder.id, values: vectors[0] ?? [] };
    } catch (error) {
      await report(services, embedder, error, 'query');
      return undefined;
    }
  }
}
