import type { CallRecord, Purpose } from '../ledger/records.ts';
import { textOfReply } from '../model/reply.ts';
import type { Services } from '../services.ts';
import { textLoad } from '../text/room.ts';
import { reserveCall } from './billed-call.ts';

export const SMALL_MODEL_TIMEOUT_MS = 45_000;

export interface Assignment {
  user: string;
  purpose: Exclude<Purpose, 'chat'>;
  instruction: string;
  /** Untrusted, so it goes in the user's message and never in the system prompt. */
  material: string;
  maxTokens: number;
  signal?: AbortSignal;
}

/** Never throws. There is no `text` where the model failed, wrote nothing, refused or was cut short. */
export async function askSmallModel(
  services: Services,
  { user, purpose, instruction, material, maxTokens, signal }: Assignment,
): Promise<{ text?: string; call?: CallRecord }> {
  const profile = services.smallProfile;
  // `AbortSignal.timeout` never fires on Node 20 once only `AbortSignal.any` refers to it.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), SMALL_MODEL_TIMEOUT_MS).unref();
  try {
    const promptTokens = textLoad(instruction + material, profile).tokens;
    const call = await reserveCall(services, { user, purpose, profile, promptTokens });
    const { reply, record, settled } = await call.send(
      {
        modelId: profile.id,
        system: [{ text: instruction }],
        messages: [{ role: 'user', content: [{ text: material.toWellFormed() }] }],
        inferenceConfig: { maxTokens: Math.min(maxTokens, profile.maxOutputTokens) },
      },
      { signal: signal ? AbortSignal.any([timeout.signal, signal]) : timeout.signal },
    );
    await settled;
    const text = reply.stopReason === 'end_turn' ? textOfReply(reply).trim() : '';
    return { text: text || undefined, call: record };
  } catch (error) {
    if (!signal?.aborted) services.log.error('small_model_failed', error, { purpose });
    return {};
  } finally {
    clearTimeout(timer);
  }
}
