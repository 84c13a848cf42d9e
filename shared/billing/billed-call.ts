import { DogearError } from '../errors.ts';
import type { CallRecord, Purpose } from '../ledger/records.ts';
import { type Model, ModelError, type Prompt, type Reply, type StreamOptions } from '../model/model.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { costOf, NO_USAGE, type Usage } from '../model/usage.ts';
import { sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import { textLoad } from '../text/room.ts';

export interface CallIntent {
  user: string;
  purpose: Purpose;
  model: Model;
  /** Our estimate of the prompt, and how many more tokens the model might count. */
  promptTokens: number;
  marginTokens: number;
  maxOutputTokens: number;
}

export interface Reservation {
  /** The longest reply that has been paid for. */
  maxOutputTokens: number;
  /** Corrects the reservation to what the call has cost. It never throws: the reservation then stands. */
  settle(usd: number): Promise<void>;
}

/** Near the end of a day's money, a reply of this length is better than none. If it is cut, it says so. */
const SHORT_REPLY_TOKENS = 1000;

const microUsd = (usd: number) => Math.ceil(usd * 1e6);

/** The most that a prompt can cost: it reads nothing from the cache, and pays the higher of the input and cache-write prices. */
const uncached = (tokens: number, outputTokens: number, { prices }: ModelProfile): Usage => ({
  ...NO_USAGE,
  [prices.cacheWrite < prices.input ? 'inputTokens' : 'cacheWriteTokens']: tokens,
  outputTokens,
});

/** Takes `usd` from the user's day, or throws if the day has no room for it. */
export async function reserveSpend(
  { store, settings, log }: Services,
  user: string,
  usd: number,
): Promise<Reservation['settle']> {
  const limit = settings.USER_DAILY_USD;
  const correct = await store.reserve(user, microUsd(usd), {
    counter: 'microUsd',
    limit: microUsd(limit),
    wording: `$${limit}`,
  });
  return (spent) => correct(microUsd(spent)).catch((error) => log.error('settling_failed', error));
}

/** Reserves the most that a call can cost, so that calls side by side cannot pass the daily limit together. */
export async function reserveCall(services: Services, intent: CallIntent): Promise<Reservation> {
  const { user, model, promptTokens, marginTokens, maxOutputTokens } = intent;
  const usd = costOf(uncached(promptTokens + marginTokens, maxOutputTokens, model.profile), model.profile);
  try {
    return { maxOutputTokens, settle: await reserveSpend(services, user, usd) };
  } catch (error) {
    if (!(error instanceof DogearError) || maxOutputTokens <= SHORT_REPLY_TOKENS) throw error;
    return reserveCall(services, { ...intent, maxOutputTokens: SHORT_REPLY_TOKENS });
  }
}

/** The pauses before each new attempt, in seconds. A provider's quota is for a minute, so those pauses span one. */
const PAUSES: Partial<Record<ModelError['kind'], number[]>> = {
  throttled: [1, 2, 4, 8, 15, 30],
  transient: [0.25, 1, 3],
};

/** How long to wait before the next attempt. It is infinite where another one would not help. */
export function pauseBefore(failure: unknown, attempt: number): number {
  const seconds = failure instanceof ModelError ? PAUSES[failure.kind]?.[attempt] : undefined;
  // Calls that were throttled together should not all come back together.
  return (seconds ?? Infinity) * (1000 + 250 * Math.random());
}

interface CallOptions extends StreamOptions {
  /** For the first attempt, where the caller has made it already. */
  reservation?: Reservation;
  /** No new attempt starts later than this after the first. */
  patienceMs: number;
}

export interface BilledReply {
  reply: Reply;
  /** One for each attempt that was billed. */
  calls: CallRecord[];
  /** The last correction of a reservation, which the reply need not wait for. */
  settled: Promise<void>;
}

/** Calls a model on a user's account. A call that fails before its first word is made again, where that can help. */
export async function callModel(
  services: Services,
  intent: CallIntent,
  prompt: Omit<Prompt, 'maxOutputTokens'>,
  { reservation, patienceMs, ...options }: CallOptions,
): Promise<BilledReply> {
  const giveUpAt = performance.now() + patienceMs;
  const calls: CallRecord[] = [];
  let reserved = reservation ?? (await reserveCall(services, intent));
  for (let attempt = 0; ; attempt++) {
    const { reply, call } = await send(
      services,
      intent,
      { ...prompt, maxOutputTokens: reserved.maxOutputTokens },
      options,
    );
    if (call) calls.push(call);
    const result = { reply, calls, settled: reserved.settle(call?.costUsd ?? 0) };

    const { failure, parts } = reply;
    if (!failure || options.signal?.aborted) return result;
    services.log.error('model_call_failed', failure, {
      purpose: intent.purpose,
      model: intent.model.profile.id,
      attempt,
    });
    const hasSpoken = parts.some((part) => part.kind === 'text' && part.text);
    const pauseMs = hasSpoken ? Infinity : pauseBefore(failure, attempt);
    if (performance.now() + pauseMs > giveUpAt) return result;
    await Promise.all([result.settled, services.sleep(pauseMs, options.signal)]);
    if (options.signal?.aborted) return result;
    try {
      reserved = await reserveCall(services, intent);
    } catch (error) {
      // A throw would keep the attempts that have been billed out of the ledger.
      if (error instanceof DogearError) return { ...result, reply: { parts, failure: error } };
      services.log.error('reserving_failed', error);
      return result;
    }
  }
}

async function send(
  { now }: Services,
  { purpose, model, promptTokens }: CallIntent,
  prompt: Prompt,
  options: StreamOptions,
): Promise<{ reply: Reply; call?: CallRecord }> {
  const { profile } = model;
  if (options.signal?.aborted) return { reply: { parts: [], failure: new ModelError('permanent', 'It was stopped.') } };
  const at = now();
  const reply = await model.stream(prompt, options);
  // A provider bills a prompt that it has begun on, and a refused or throttled one not at all.
  const wasBegun = reply.usage || reply.finishReason || reply.parts.length > 0 || options.signal?.aborted;
  if (!wasBegun) return { reply };
  const written = sumOf(
    reply.parts,
    (part) => textLoad(part.kind === 'toolUse' ? part.json : part.text, profile).tokens,
  );
  const usage = reply.usage ?? uncached(promptTokens, written, profile);
  const estimated = reply.usage ? undefined : true;
  const costUsd = costOf(usage, profile);
  return { reply, call: { purpose, modelId: profile.id, at, ms: now() - at, ...usage, costUsd, estimated } };
}
