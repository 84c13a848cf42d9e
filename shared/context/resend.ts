// The baseline of the saving: the same conversation with every document resent whole on every call.
import type { ModelProfile } from '../model/profiles.ts';
import { costOf, NO_USAGE } from '../model/usage.ts';
import { sumOf } from '../numbers.ts';
import { type ReadyUpload, readyIn } from '../store/uploads.ts';
import { pdfLoad, textLoad } from '../text/room.ts';
import { blocksIn, type Plan, type PromptInputs, tokensOf } from './types.ts';

/** Such a backend sends a PDF as a native block, which is billed for its text and a picture of every page. */
export function resendTokensOfFile({ format, pages, text, size }: ReadyUpload, { profile }: PromptInputs): number {
  const pdf = { pages, textTokens: text.tokens, bytes: size };
  return (format === 'pdf' ? pdfLoad(pdf, profile) : textLoad(text, profile)).tokens;
}

/** No prompt is larger than the window, so neither is the estimate. Nothing where no document is attached. */
export function resendTokensOf(plan: Plan, inputs: PromptInputs): number | undefined {
  const { uploads, profile } = inputs;
  const documents = new Set(
    plan.checkpoint.files.flatMap(({ uploadId }) => readyIn(uploads, uploadId) ?? []).filter(({ picture }) => !picture),
  );
  if (documents.size === 0) return undefined;
  const unchanged = blocksIn(plan).filter(
    ({ kind, form }) => ['text', 'summary', 'notes'].includes(kind) || form === 'image',
  );
  const tokens =
    textLoad(plan.system, profile).tokens +
    tokensOf(unchanged) +
    sumOf(documents, (upload) => resendTokensOfFile(upload, inputs));
  return Math.min(tokens, profile.contextTokens);
}

/** Such a turn is one call. `cachedTokens` is the previous turn's prompt, if the cache would still have held it. */
export function resendCostOf(
  tokens: number,
  cachedTokens: number,
  outputTokens: number,
  profile: ModelProfile,
): number {
  const cacheReadTokens = Math.min(tokens, cachedTokens);
  return costOf({ ...NO_USAGE, cacheReadTokens, cacheWriteTokens: tokens - cacheReadTokens, outputTokens }, profile);
}
