import type { ConverseStreamRequest } from '@aws-sdk/client-bedrock-runtime';
import type { CallRecord, Purpose } from '../ledger/records.ts';
import type { CallOptions } from '../model/bedrock.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { type Reply, textOfReply } from '../model/reply.ts';
import { costOf, NO_USAGE } from '../model/usage.ts';
import type { Services } from '../services.ts';
import { textLoad } from '../text/room.ts';

/** What a reply is taken to cost until it is known. */
const USUAL_OUTPUT_TOKENS = 1000;

interface Sent {
  reply: Reply;
  record: CallRecord;
  /** The correction of the reservation, which the reply need not wait for. */
  settled: Promise<void>;
}

export interface BilledCall {
  send(request: ConverseStreamRequest, options: CallOptions): Promise<Sent>;
  /** Gives the reservation back. */
  cancel(): Promise<void>;
}

interface Intent {
  user: string;
  purpose: Purpose;
  profile: ModelProfile;
  promptTokens: number;
}

/** Reserves a call's cost from the user's day, as if the cache were cold. Sending it settles the difference. */
export async function reserveCall(
  services: Services,
  { user, purpose, profile, promptTokens }: Intent,
): Promise<BilledCall> {
  const { store, model, settings, log, now } = services;
  const microUsd = (usd: number) => Math.ceil(usd * 1e6);
  const uncached = (outputTokens: number) => ({ ...NO_USAGE, cacheWriteTokens: promptTokens, outputTokens });
  const correct = await store.reserve(user, microUsd(costOf(uncached(USUAL_OUTPUT_TOKENS), profile)), {
    counter: 'microUsd',
    limit: microUsd(settings.USER_DAILY_USD),
    wording: `$${settings.USER_DAILY_USD}`,
  });
  // A reply is not thrown away over its accounting: the reservation then stands as its cost.
  const settle = (usd: number) => correct(microUsd(usd)).catch((error) => log.error('settling_failed', error));

  return {
    cancel: () => settle(0),
    async send(request, options) {
      const { signal } = options;
      if (signal?.aborted) {
        await settle(0);
        throw signal.reason;
      }
      const at = now();
      const reply = await model.converse(request, options).catch(async (failure): Promise<Reply> => {
        // Bedrock bills a prompt that it has begun on, and a refused or throttled one not at all.
        if (signal?.aborted) return { blocks: [], failure };
        await settle(0);
        throw failure;
      });
      const usage = reply.usage ?? uncached(textLoad(textOfReply(reply), profile).tokens);
      const costUsd = costOf(usage, profile);
      const estimated = reply.usage ? undefined : true;
      const record: CallRecord = { purpose, modelId: profile.id, at, ms: now() - at, ...usage, costUsd, estimated };
      return { reply, record, settled: settle(costUsd) };
    },
  };
}
