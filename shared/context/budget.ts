import type { ModelProfile } from '../model/profiles.ts';
import { emptyRoom } from '../model/profiles.ts';
import type { Settings } from '../settings.ts';
import type { LastCall, Turn } from '../store/turn.ts';
import { type Load, NO_LOAD, roomAfter } from '../text/room.ts';
import { isSlice, type Plan, tokensOf } from './types.ts';

const HIGHEST_CEILING = 100_000;
const MOST_SUMMARY_TOKENS = 8000;
const MOST_DIGEST_TOKENS = 12_000;

interface Configuration {
  profile: ModelProfile;
  settings: Settings;
}

/** What Bedrock takes in one request, with a tenth of the window spare for the estimate's error. */
export const hardRoom = (profile: ModelProfile): Load =>
  emptyRoom(profile, Math.floor(0.9 * profile.contextTokens) - profile.maxOutputTokens);

export function ceilingOf({ profile, settings }: Configuration): number {
  return Math.min(settings.COMPACTION_TOKENS ?? HIGHEST_CEILING, Math.floor(profile.contextTokens / 2));
}

export const summaryBudget = (configuration: Configuration): number =>
  Math.min(MOST_SUMMARY_TOKENS, Math.floor(ceilingOf(configuration) / 8));

export const digestBudget = (configuration: Configuration): number =>
  Math.min(MOST_DIGEST_TOKENS, ceilingOf(configuration) / 4);

/** A prompt's size, corrected by what Bedrock reported for the last one. Only what has been added since is a guess. */
export function anchored(estimate: number, last: LastCall | undefined): number {
  if (!last?.reportedTokens || !last.estimatedTokens) return estimate;
  const { estimatedTokens, reportedTokens } = last;
  return Math.round(
    estimate >= estimatedTokens
      ? reportedTokens + estimate - estimatedTokens
      : (estimate * reportedTokens) / estimatedTokens,
  );
}

/** The room for a turn's next read. Together its reads may fill half the window. */
export function roomForRead(plan: Plan, { number, lastCall }: Turn, profile: ModelProfile): Load {
  const room = roomAfter(hardRoom(profile), { ...plan.load, tokens: anchored(plan.load.tokens, lastCall) });
  const read = plan.messages.flatMap(({ turn, blocks }) => (turn === number ? blocks.filter(isSlice) : []));
  const tokens = Math.min(room.tokens, profile.contextTokens / 2 - tokensOf(read));
  return plan.checkpoint.plainThrough === number ? { ...NO_LOAD, tokens, bytes: room.bytes } : { ...room, tokens };
}
