import type { Checkpoint, ShownFile } from '../conversation/checkpoint.ts';
import { blocksOf, pagesShownIn } from '../conversation/turn.ts';
import { ceilingOf } from './budget.ts';
import { offload, shrinkAndRefresh } from './file-forms.ts';
import { liveImages } from './images.ts';
import { blocksIn, isWhole, type Plan, type PromptInputs, tokensOf } from './types.ts';

const TURNS_WORTH_KEEPING = 3;
const TURNS_READ_LATELY = 5;

/**
 * The first turn to keep so that a quarter of `ceiling` is left, or up to half of it for the last three turns.
 * At least one turn goes, so there is no cut where there is no finished turn.
 */
export function findCut(plan: Plan, { past, running }: PromptInputs, ceiling: number): number | undefined {
  const shown = past.filter((turn) => turn.number >= plan.checkpoint.keepFrom);
  if (shown.length === 0) return undefined;
  const tokensByTurn = new Map<number, number>();
  for (const { turn, blocks } of plan.messages) {
    tokensByTurn.set(turn, (tokensByTurn.get(turn) ?? 0) + tokensOf(blocks));
  }
  let keepFrom = running.number;
  let tokens = tokensByTurn.get(running.number) ?? 0;
  for (const [index, { number }] of shown.slice(1).reverse().entries()) {
    tokens += tokensByTurn.get(number) ?? 0;
    if (tokens > ceiling / (index < TURNS_WORTH_KEEPING ? 2 : 4)) break;
    keepFrom = number;
  }
  return keepFrom;
}

/** The checkpoint without the turns before `keepFrom`. It still has the old summary, which the caller replaces. */
export function cutAt(keepFrom: number, checkpoint: Checkpoint, inputs: PromptInputs): Checkpoint {
  const withPages = inputs.past
    .flatMap(({ number, messages }) => (number < keepFrom ? [blocksOf(messages)] : []))
    .filter((blocks) => Object.keys(pagesShownIn(blocks)).length > 0);
  const keepsWhole = inputs.settings.DOCUMENT_OFFLOAD === 'never';
  const offloaded = offload(checkpoint, inputs, (file) => file.turn < keepFrom && !keepsWhole);
  const [oldest = { turn: inputs.running.number, index: 0 }] = liveImages(checkpoint, inputs);
  const compaction = {
    ...checkpoint.compaction,
    notes: checkpoint.notes.frozen,
    pagesRead: pagesShownIn(withPages.slice(-TURNS_READ_LATELY).flat()),
    oldestImage: { turn: oldest.turn, index: oldest.index },
  };
  return shrinkAndRefresh(
    { ...offloaded, files: onceEach(offloaded.files, keepFrom, inputs), keepFrom, compaction },
    inputs,
  );
}

/**
 * The recovery note names each upload once, in the last form that showed something of it. A file that never became an
 * upload, or has expired, goes with its turn: no limit bounds those, and they would fill the prompt for good.
 */
function onceEach(files: readonly ShownFile[], keepFrom: number, { uploads }: PromptInputs): ShownFile[] {
  const compacted = files.filter(
    ({ turn, form, uploadId }) => turn < keepFrom && form !== 'repeat' && uploads.has(uploadId),
  );
  const latest = new Map(compacted.map((file) => [file.uploadId, file]));
  return [...latest.values(), ...files.filter(({ turn }) => turn >= keepFrom)];
}

/** A prompt's size as a multiple of its ceiling. Documents that the settings keep whole do not count. */
export function pressureOf(plan: Plan, tokens: number, inputs: PromptInputs): number {
  const kept = inputs.settings.DOCUMENT_OFFLOAD === 'never' ? blocksIn(plan).filter(isWhole) : [];
  return (tokens - tokensOf(kept)) / ceilingOf(inputs);
}
