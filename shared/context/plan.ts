import type { Checkpoint } from '../conversation/checkpoint.ts';
import { attachmentsOf, type LastCall, uploadIdsIn } from '../conversation/turn.ts';
import type { CacheState, OffloadReason } from '../ledger/records.ts';
import { sha256Of } from '../store/keys.ts';
import { isRemoved } from '../store/uploads.ts';
import { fits, type Load, roomAfter } from '../text/room.ts';
import { ceilingOf, correctedTokens, hardRoom } from './budget.ts';
import { withNewCatalogue } from './catalogue.ts';
import { cutAt, findCut, pressureOf } from './compaction.ts';
import {
  chooseForms,
  dueForOffload,
  type FileFilter,
  offload,
  shrinkAndRefresh,
  withoutPictures,
} from './file-forms.ts';
import { layout, systemAndTools } from './layout.ts';
import type { Plan, PromptInputs } from './types.ts';

/** Past this many ceilings a prompt is compacted even while the cache is warm. */
const URGENT = 1.5;

/** The request that the new one follows. */
export interface PreviousRequest {
  /** The previous turn's, or on a retry the refused request's. */
  checkpoint: Checkpoint;
  lastCall?: LastCall;
  /** Why the model refused it. */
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
export function plan(inputs: PromptInputs, previous: PreviousRequest, now: number): Decision {
  const start = withFingerprint(previous.checkpoint, inputs);
  const cache = cacheStateOf(start, inputs, previous, now);
  const isCold = cache !== 'warm';
  const restored = restore(isCold ? withNewCatalogue(start, inputs) : start, inputs, previous, isCold);
  const { mustCompact, ...fitted } = offloadToFit(restored, inputs, previous, isCold);
  const decision = { ...fitted, cache };
  return mustCompact ? compact(decision, inputs, previous) : decision;
}

/**
 * Records what the cache depends on beside the turns: the model, the system prompt, the tools, the libraries and deletions.
 * Once the tools and the lines on documents are in a prompt they stay, since taking them out would empty the cache.
 * With an application's tool they are there from the start, since any of its results may become an upload.
 */
function withFingerprint(checkpoint: Checkpoint, inputs: PromptInputs): Checkpoint {
  const { past, uploads, libraries = [], profile, tools } = inputs;
  const mayHaveDocuments = uploads.size + libraries.length > 0 || tools.some((tool) => !tool.onlyReadsUploads);
  const next = {
    ...checkpoint,
    hasDocuments: Boolean(checkpoint.hasDocuments || checkpoint.compaction || mayHaveDocuments),
  };
  const shown = new Set([
    ...checkpoint.files.map(({ uploadId }) => uploadId),
    ...(checkpoint.catalogue ?? []).flatMap(({ listed }) => listed),
    ...past.flatMap(({ number, messages }) => (number >= checkpoint.shrunkBefore ? uploadIdsIn(messages) : [])),
    ...(checkpoint.compaction?.summary?.sources ?? []),
    ...(checkpoint.compaction?.notes?.sources ?? []),
    ...attachmentsOf(inputs.running.messages).map(({ uploadId }) => uploadId),
  ]);
  const deleted = [...shown].filter((uploadId) => isRemoved(uploadId, uploads));
  const named = libraries.map(({ id, name }) => [id, name]);
  return {
    ...next,
    fingerprint: sha256Of(JSON.stringify([profile.id, systemAndTools(next, inputs), ...named])).slice(0, 12),
    deletedUploads: deleted.length > 0 || checkpoint.deletedUploads ? deleted : undefined,
  };
}

function cacheStateOf(
  next: Checkpoint,
  { profile }: PromptInputs,
  { checkpoint, lastCall }: PreviousRequest,
  now: number,
): CacheState {
  if (!lastCall) return 'first_turn';
  if (profile.caching !== 'messages') return 'no_cache';
  if (next.fingerprint !== checkpoint.fingerprint) return 'prompt_changed';
  if (now - lastCall.at >= profile.cacheSeconds * 1000) return 'idle';
  return next.deletedUploads?.some((uploadId) => !checkpoint.deletedUploads?.includes(uploadId))
    ? 'file_deleted'
    : 'warm';
}

/** The earlier turns as the settings restore them, and then the new attachments in the room that is left. */
function restore(start: Checkpoint, inputs: PromptInputs, { refused }: PreviousRequest, isCold: boolean): Plan {
  const { past, running, profile } = inputs;
  const offloaded = offload(chooseForms(start, past, inputs), inputs, dueForOffload(inputs, isCold));
  const earlier = isCold ? shrinkAndRefresh(offloaded, inputs) : offloaded;
  const hasFiles = attachmentsOf(running.messages).length > 0;
  const all = hasFiles ? chooseForms(earlier, [running], inputs, roomForFiles(earlier, inputs)) : earlier;
  return layout(refused === 'invalid' || !profile.sees ? withoutPictures(all, inputs) : all, inputs);
}

function roomForFiles(checkpoint: Checkpoint, inputs: PromptInputs): Load {
  const { running, profile, settings } = inputs;
  const messages = running.messages.map(({ role, blocks }) => ({
    role,
    blocks: blocks.filter(({ kind }) => kind !== 'attachment'),
  }));
  const withoutFiles = layout(checkpoint, { ...inputs, running: { ...running, messages } });
  const room = roomAfter(hardRoom(profile), withoutFiles.load);
  // Tokens can be won back by compacting, so a long history does not shut a new file out.
  return settings.DOCUMENT_OFFLOAD === 'never' ? room : { ...room, tokens: ceilingOf(inputs) };
}

/** Offloads what the model's limits or the ceiling demand, and says whether turns must go as well. */
function offloadToFit(
  restored: Plan,
  inputs: PromptInputs,
  { lastCall, refused }: PreviousRequest,
  isCold: boolean,
): Pick<Decision, 'plan' | 'offloadReason'> & { mustCompact: boolean } {
  const { DOCUMENT_OFFLOAD } = inputs.settings;
  const sizeOf = (draft: Plan) => correctedTokens(draft.load.tokens, lastCall);
  const isAccepted = (draft: Plan) => fits({ ...draft.load, tokens: sizeOf(draft) }, hardRoom(inputs.profile));
  const pressureOn = (draft: Plan) => pressureOf(draft, sizeOf(draft), inputs);
  const without = (picks: FileFilter, draft = restored) =>
    layout(shrinkAndRefresh(offload(draft.checkpoint, inputs, picks), inputs), inputs);
  const earlierFiles: FileFilter = ({ turn }) => turn < inputs.running.number;

  if (refused === 'overflow') return { plan: without(() => true), offloadReason: 'limit', mustCompact: true };
  if (!isAccepted(restored)) {
    const lighter = without(earlierFiles);
    return { plan: lighter, offloadReason: 'limit', mustCompact: !isAccepted(lighter) || pressureOn(lighter) > 1 };
  }
  const usualReason = DOCUMENT_OFFLOAD === 'next-turn' ? 'next_turn' : 'cold';
  if (pressureOn(restored) <= (isCold ? 1 : URGENT)) {
    return { plan: restored, offloadReason: usualReason, mustCompact: false };
  }

  // What a cold turn would let go goes first, so a pinned or small document is the last to go.
  const asIfCold = without(dueForOffload(inputs, true));
  const lighter = pressureOn(asIfCold) > 1 && DOCUMENT_OFFLOAD !== 'never' ? without(earlierFiles, asIfCold) : asIfCold;
  return { plan: lighter, offloadReason: isCold ? usualReason : 'compaction', mustCompact: pressureOn(lighter) > 1 };
}

function compact(decision: Decision, inputs: PromptInputs, { lastCall }: PreviousRequest): Decision {
  const { checkpoint, load } = decision.plan;
  const tokens = correctedTokens(load.tokens, lastCall);
  const keepFrom = findCut(decision.plan, inputs, Math.min(tokens, ceilingOf(inputs)));
  if (keepFrom === undefined) return decision;
  const compacted = withFingerprint(cutAt(keepFrom, checkpoint, inputs), inputs);
  return { ...decision, plan: layout(compacted, inputs), compactedFrom: tokens };
}
