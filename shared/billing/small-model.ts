import type { CallRecord, Purpose } from '../ledger/records.ts';
import { textOfReply } from '../model/model.ts';
import type { Services } from '../services.ts';
import { textLoad } from '../text/room.ts';
import { callModel } from './billed-call.ts';

export const SMALL_MODEL_TIMEOUT_MS = 45_000;

/** A turn may be waiting for the answer, and every caller can do without one. */
const PATIENCE_MS = 10_000;

/** A model that thinks does so out of its output tokens, and would have none left for a short answer. */
const THINKING_TOKENS = 4000;

export interface SmallModelRequest {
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
  { user, purpose, instruction, material, maxTokens, signal }: SmallModelRequest,
): Promise<{ text?: string; calls: CallRecord[] }> {
  const model = services.smallModel;
  const { profile } = model;
  // `AbortSignal.timeout` never fires on Node 20 once only `AbortSignal.any` refers to it.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), SMALL_MODEL_TIMEOUT_MS).unref();
  try {
    const promptTokens = textLoad(instruction + material, profile).tokens;
    const maxOutputTokens = Math.min(maxTokens + (profile.thinks ? THINKING_TOKENS : 0), profile.maxOutputTokens);
    const { reply, calls, settled } = await callModel(
      services,
      { user, purpose, model, promptTokens, marginTokens: promptTokens, maxOutputTokens },
      {
        system: instruction,
        tools: [],
        messages: [{ role: 'user', parts: [{ kind: 'text', text: material.toWellFormed() }] }],
      },
      { signal: signal ? AbortSignal.any([timeout.signal, signal]) : timeout.signal, patienceMs: PATIENCE_MS },
    );
    await settled;
    const text = reply.finishReason === 'stop' ? textOfReply(reply).trim() : '';
    return { text: text || undefined, calls };
  } catch (error) {
    services.log.error('small_model_failed', error, { purpose });
    return { calls: [] };
  } finally {
    clearTimeout(timer);
  }
}
