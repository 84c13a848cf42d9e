import type { LastCall, Turn } from '../conversation/turn.ts';
import type { ModelProfile } from '../model/profiles.ts';
import type { Settings } from '../settings.ts';

import { type Load, NO_LOAD, roomAfter } from '../text/room.ts';
import { isSlice, type Plan, tokensOf } from './types.ts';

/** The rounds of tool calls that one turn serves. */
export const TOOL_ROUNDS = 10;

const HIGHEST_CEILING = 100_000;
const MOST_SUMMARY_TOKENS = 8000;
const MOST_DIGEST_TOKENS = 12_000;

interface Configuration {
  profile: ModelProfile;
  settings: Settings;
}

/** What the model takes in one request, with a tenth of the window spare for the estimate's error. */
export function hardRoom({ contextTokens, maxOutputTokens, limits, sees }: ModelProfile): Load {
  const tokens = Math.floor(0.9 * contextTokens) - maxOutputTokens;
  return sees ? { ...limits, tokens } : { ...NO_LOAD, tokens, bytes: limits.bytes };
}

/** A message must leave room for the rest of the prompt, in a small window too. */
export const messageCap = ({ profile, settings }: Configuration): number =>
  Math.min(settings.MAX_MESSAGE_TOKENS, Math.floor(profile.contextTokens / 4 / profile.textRate));

export function ceilingOf({ profile, settings }: Configuration): number {
  return Math.min(settings.COMPACTION_TOKENS ?? HIGHEST_CEILING, Math.floor(profile.contextTokens / 2));
}

export const summaryBudget = (configuration: Configuration): number =>
  Math.min(MOST_SUMMARY_TOKENS, Math.floor(ceilingOf(configuration) / 8));

export const digestBudget = (configuration: Configuration): number =>
  Math.min(MOST_DIGEST_TOKENS, ceilingOf(configuration) / 4);

/** A prompt's size, corrected by what the model reported for the last one. Only what has been added since is a guess. */
export function correctedTokens(estimate: number, last: LastCall | undefined): number {
  if (!last?.reportedTokens || !last.estimatedTokens) return estimate;
  const { estimatedTokens, reportedTokens } = last;
  return Math.round(
    estimate >= estimatedTokens
      ? reportedTokens + estimate - estimatedTokens
      : (estimate * reportedTokens) / estimatedTokens,
  );
}

/** The room for a turn's next tool result. Together its results may fill half the window. */
export function roomForResult(plan: Plan, { number, lastCall }: Turn, profile: ModelProfile): Load {
  const room = roomAfter(hardRoom(profile), { ...plan.load, tokens: correctedTokens(plan.load.tokens, lastCall) });
  const read = plan.messages.flatMap(({ turn, blocks }) => (turn === number ? blocks.filter(isSlice) : []));
  const tokens = Math.min(room.tokens, profile.contextTokens / 2 - tokensOf(read));
  return plan.checkpoint.textOnlyThrough === number ? { ...NO_LOAD, tokens, bytes: room.bytes } : { ...room, tokens };
}
