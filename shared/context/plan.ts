import type { CacheState, OffloadReason } from '../ledger/records.ts';
import { CACHE_TTL_SECONDS } from '../model/profiles.ts';
import { attachmentsOf, type Checkpoint, type LastCall } from '../store/turn.ts';
import { fits, type Load, roomAfter } from '../text/room.ts';
import { anchored, ceilingOf, hardRoom } from './budget.ts';
import { cutAt, findCut, pressureOf } from './compaction.ts';
import { admit } from './forms.ts';
import { layout } from './layout.ts';
import { dueForOffload, earlier, everything, offload, plainly, type Rule, tidy } from './offload.ts';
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
  const start = withPrelude(moment.checkpoint, situation);
  const cache = cacheStateOf(start, moment);
  const restored = restore(start, situation, { cold: cache !== 'warm', refused: moment.refused });
  const { mustCut, ...relieved } = relieve(restored, situation, moment, cache !== 'warm');
  const decision = { ...relieved, cache };
  return mustCut ? compact(decision, situation, moment) : decision;
}

function cacheStateOf({ fingerprint }: Checkpoint, { checkpoint, lastCall, now }: Moment): CacheState {
  if (!lastCall) return 'first_turn';
  if (fingerprint !== checkpoint.fingerprint) return 'prompt_changed';
  return now - lastCall.at < CACHE_TTL_SECONDS * 1000 ? 'warm' : 'idle';
}

/** The earlier turns as the settings restore them, and then the new attachments in the room that is left. */
function restore(
  start: Checkpoint,
  situation: Situation,
  { cold, refused }: { cold: boolean } & Pick<Moment, 'refused'>,
): Plan {
  const { past, running, profile } = situation;
  const offloaded = offload(admit(start, past, situation), situation, dueForOffload(situation, cold));
  const restored = cold ? tidy(offloaded, situation) : offloaded;
  const hasFiles = attachmentsOf(running.messages).length > 0;
  const admitted = hasFiles ? admit(restored, [running], situation, roomForFiles(restored, situation)) : restored;
  return layout(refused === 'invalid' || !profile.sees ? plainly(admitted, situation) : admitted, situation);
}

function roomForFiles(checkpoint: Checkpoint, situation: Situation): Load {
  const { running, profile, settings } = situation;
  const messages = running.messages.map(({ role, blocks }) => ({
    role,
    blocks: blocks.filter(({ kind }) => kind !== 'attachment'),
  }));
  const withoutFiles = layout(checkpoint, { ...situation, running: { ...running, messages } });
  const room = roomAfter(hardRoom(profile), withoutFiles.load);
  // Tokens can be won back by compacting, so a long history does not shut a new file out.
  return settings.DOCUMENT_OFFLOAD === 'never' ? room : { ...room, tokens: ceilingOf(situation) };
}

/** Offloads what Bedrock's limits or the ceiling demand, and says whether turns must go as well. */
function relieve(restored: Plan, situation: Situation, { lastCall, refused }: Moment, cold: boolean) {
  const { DOCUMENT_OFFLOAD } = situation.settings;
  const sizeOf = (draft: Plan) => anchored(draft.load.tokens, lastCall);
  const isAccepted = (draft: Plan) => fits({ ...draft.load, tokens: sizeOf(draft) }, hardRoom(situation.profile));
  const pressureOn = (draft: Plan) => pressureOf(draft, sizeOf(draft), situation);
  const without = (picks: Rule, draft = restored) =>
    layout(tidy(offload(draft.checkpoint, situation, picks), situation), situation);
  const outcome = (plan: Plan, offloadReason: OffloadReason, mustCut: boolean) => ({ plan, offloadReason, mustCut });

  if (refused === 'overflow') return outcome(without(everything), 'limit', true);
  if (!isAccepted(restored)) {
    const lighter = without(earlier(situation));
    return outcome(lighter, 'limit', !isAccepted(lighter) || pressureOn(lighter) > 1);
  }
  const usualReason = DOCUMENT_OFFLOAD === 'next-turn' ? 'next_turn' : 'cold';
  if (pressureOn(restored) <= (cold ? 1 : URGENT)) return outcome(restored, usualReason, false);

  // What a cold turn would let go goes first, so a pinned or small document is the last to go.
  const asIfCold = without(dueForOffload(situation, true));
  const lighter =
    pressureOn(asIfCold) > 1 && DOCUMENT_OFFLOAD !== 'never' ? without(earlier(situation), asIfCold) : asIfCold;
  return outcome(lighter, cold ? usualReason : 'compaction', pressureOn(lighter) > 1);
}

function compact(decision: Decision, situation: Situation, { lastCall }: Moment): Decision {
  const { checkpoint, load } = decision.plan;
  const tokens = anchored(load.tokens, lastCall);
  const keepFrom = findCut(decision.plan, situation, Math.min(tokens, ceilingOf(situation)));
  if (keepFrom === undefined) return decision;
  const compacted = withPrelude(cutAt(keepFrom, checkpoint, situation), situation);
  return { ...decision, plan: layout(compacted, situation), compactedFrom: tokens };
}
