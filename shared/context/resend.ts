// The baseline of the saving: the same conversation with every document resent whole on every call.
import type { ModelProfile } from '../model/profiles.ts';
import { costOf, NO_USAGE } from '../model/usage.ts';
import { sumOf } from '../numbers.ts';
import { type ReadyUpload, readyIn } from '../store/uploads.ts';
import { textLoad } from '../text/room.ts';
import { attachmentBlock } from './attachment.ts';
import { blocksIn, type Plan, type Situation, tokensOf } from './types.ts';

export function resendTokensOfFile({ uploadId, filename: name, format }: ReadyUpload, situation: Situation): number {
  const showing = { turn: 0, uploadId, form: format === 'pdf' ? 'native' : 'text' } as const;
  return attachmentBlock({ kind: 'attachment', uploadId, name }, showing, situation, {}).load.tokens;
}

/** No prompt is larger than the window, so neither is the estimate. Nothing where no document is attached. */
export function resendTokensOf(plan: Plan, situation: Situation): number | undefined {
  const { uploads, profile } = situation;
  const documents = new Set(
    plan.checkpoint.showings
      .flatMap(({ uploadId }) => readyIn(uploads, uploadId) ?? [])
      .filter(({ picture }) => !picture),
  );
  if (documents.size === 0) return undefined;
  const unchanged = blocksIn(plan).filter(
    ({ kind, form }) => ['text', 'summary', 'notes'].includes(kind) || form === 'image',
  );
  const tokens =
    textLoad(plan.system, profile).tokens +
    tokensOf(unchanged) +
    sumOf(documents, (upload) => resendTokensOfFile(upload, situation));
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
