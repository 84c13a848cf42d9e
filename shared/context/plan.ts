import type { CacheState, OffloadReason } from '../ledger/records.ts';
import { CACHE_TTL_SECONDS } from '../model/profiles.ts';
import { fits, type Load, roomAfter } from '../model/room.ts';
import type { Checkpoint, LastCall } from '../store/turn.ts';
import { anchored, ceilingOf, hardRoom } from './budget.ts';
import { cutAt, findCut, pressureOf } from './compaction.ts';
import { admit } from './forms.ts';
import { layout } from './layout.ts';
import { dueForOffload, everything, offload, plainly, type Rule, tidy } from './offload.ts';
import { withPrelude } from './prelude.ts';
import type { Plan, Situation } from './types.ts';

/** Past this many ceilings a prompt is compacted even while the cache is warm. */
const URGENT = 1.5;

export interface Moment {
  /** The previous turn's, or on a retry the refused request's. */
  checkpoint: Checkpoint;
  lastCall?: LastCall;
  now: number;
  /** Why Bedrock refused the request that this one replaces. */
  refused?: 'overflow' | 'invalid';
}

export interface Decision {
  /** Where it compacts, its checkpoint still awaits the new summary. */
  plan: Plan;
  cache: CacheState;
  /** Why whole documents became digests, if any did. */
  offloadReason: OffloadReason;
  /** The prompt's size before a compaction. */
  compactedFrom?: number;
}

/** Decides each block's form and the next checkpoint. Earlier bytes change only when cold, or when a limit forces it. */
export function plan(situation: Situation, moment: Moment): Decision {
  const { running, profile, settings } = situation;
  const { lastCall, refused } = moment;
  const isEarlier: Rule = (showing) => showing.turn < running.number;
  const loadOf = (draft: Plan): Load => ({ ...draft.load, tokens: anchored(draft.load.tokens, lastCall) });
  const isAccepted = (draft: Plan) => fits(loadOf(draft), hardRoom(profile));
  const pressureOn = (draft: Plan) => pressureOf(draft, loadOf(draft).tokens, situation);
  const offloaded = (draft: Plan, picks: Rule) =>
    layout(tidy(offload(draft.checkpoint, situation, picks), situation), situation);

  const start = withPrelude(moment.checkpoint, situation);
  const cache = cacheStateOf(start, moment);
  const cold = cache !== 'warm';
  let draft = restore(start, situation, { cold, plain: refused === 'invalid' || !profile.sees });
  let offloadReason: OffloadReason = settings.DOCUMENT_OFFLOAD === 'next-turn' ? 'next_turn' : 'cold';

  if (refused === 'overflow' || !isAccepted(draft)) {
    offloadReason = 'limit';
    draft = offloaded(draft, refused === 'overflow' ? everything : isEarlier);
  }
  const isDue = pressureOn(draft) > (cold ? 1 : URGENT);
  if (isDue) {
    // What the turn itself would let go goes first, so a pinned or small document is the last to go.
    if (!cold) offloadReason = 'compaction';
    draft = offloaded(draft, dueForOffload(situation, true));
    if (pressureOn(draft) > 1 && settings.DOCUMENT_OFFLOAD !== 'never') draft = offloaded(draft, isEarlier);
  }

  const { tokens } = loadOf(draft);
  const mustCut = refused === 'overflow' || !isAccepted(draft) || (isDue && pressureOn(draft) > 1);
  const keepFrom = mustCut ? findCut(draft, situation, Math.min(tokens, ceilingOf(situation))) : undefined;
  if (keepFrom === undefined) return { plan: draft, cache, offloadReason };
  const compacted = withPrelude(cutAt(keepFrom, draft.checkpoint, situation), situation);
  return { plan: layout(compacted, situation), cache, offloadReason, compactedFrom: tokens };
}

function cacheStateOf({ fingerprint }: Checkpoint, { checkpoint, lastCall, now }: Moment): CacheState {
  if (!lastCall) return 'first_turn';
  if (fingerprint !== checkpoint.fingerprint) return 'prompt_changed';
  return now - lastCall.at < CACHE_TTL_SECONDS * 1000 ? 'warm' : 'idle';
}

/** The earlier turns as the settings restore them, and then the new attachments in the room that is left. */
function restore(start: Checkpoint, situation: Situation, { cold, plain }: { cold: boolean; plain: boolean }): Plan {
  const { running, profile, settings } = situation;
  let checkpoint = offload(start, situation, dueForOffload(situation, cold));
  if (cold) checkpoint = tidy(checkpoint, situation);

  const withoutFiles = running.messages.map(({ role, blocks }) => ({
    role,
    blocks: blocks.filter(({ kind }) => kind !== 'attachment'),
  }));
  const before = layout(checkpoint, { ...situation, running: { ...running, messages: withoutFiles } });
  const room = roomAfter(hardRoom(profile), before.load);
  // Tokens can be won back by compacting, so a long history does not shut a new file out.
  const tokens = settings.DOCUMENT_OFFLOAD === 'never' ? room.tokens : ceilingOf(situation);
  checkpoint = admit(checkpoint, situation, { ...room, tokens });
  return layout(plain ? plainly(checkpoint, situation) : checkpoint, situation);
}
