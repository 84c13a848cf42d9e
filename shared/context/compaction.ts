import { sumOf } from '../numbers.ts';
import { type Block, blocksOf, type Checkpoint, type PageList, type Showing } from '../store/turn.ts';
import { ceilingOf } from './budget.ts';
import { isWhole } from './forms.ts';
import { liveImages } from './images.ts';
import { offload, tidy } from './offload.ts';
import type { Plan, Situation } from './types.ts';

const TURNS_WORTH_KEEPING = 3;
const TURNS_READ_LATELY = 5;

/**
 * The first turn to keep so that a quarter of `ceiling` is left, or up to half of it for the last three turns.
 * At least one turn goes, so there is no cut where there is no finished turn.
 */
export function findCut(plan: Plan, { past, running }: Situation, ceiling: number): number | undefined {
  const shown = past.filter((turn) => turn.number >= plan.checkpoint.keepFrom);
  if (shown.length === 0) return undefined;
  const tokensByTurn = new Map<number, number>();
  for (const { turn, blocks } of plan.messages) {
    tokensByTurn.set(turn, (tokensByTurn.get(turn) ?? 0) + sumOf(blocks, (block) => block.load.tokens));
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
export function cutAt(keepFrom: number, checkpoint: Checkpoint, situation: Situation): Checkpoint {
  const withPages = situation.past
    .flatMap(({ number, messages }) => (number < keepFrom ? [blocksOf(messages)] : []))
    .filter((blocks) => Object.keys(pagesShownIn(blocks)).length > 0);
  const keepsWhole = situation.settings.DOCUMENT_OFFLOAD === 'never';
  const offloaded = offload(checkpoint, situation, (showing) => showing.turn < keepFrom && !keepsWhole);
  const [oldest = { turn: situation.running.number, index: 0 }] = liveImages(checkpoint, situation);
  const compaction = {
    summary: checkpoint.compaction?.summary,
    notes: checkpoint.notes.frozen,
    pagesRead: pagesShownIn(withPages.slice(-TURNS_READ_LATELY).flat()),
    oldestImage: { turn: oldest.turn, index: oldest.index },
  };
  return tidy({ ...offloaded, showings: onceEach(offloaded.showings, keepFrom), keepFrom, compaction }, situation);
}

/** The recovery note names each upload once, in the last form that showed something of it. */
function onceEach(showings: readonly Showing[], keepFrom: number): Showing[] {
  const compacted = showings.filter(({ turn, form }) => turn < keepFrom && form !== 'repeat');
  const latest = new Map(compacted.map((showing) => [showing.uploadId, showing]));
  return [...latest.values(), ...showings.filter(({ turn }) => turn >= keepFrom)];
}

/** The pages that came whole in these excerpts and reads. */
export function pagesShownIn(blocks: readonly Block[]): PageList {
  const all: PageList = {};
  for (const block of blocks) {
    const pages =
      block.kind === 'excerpts' ? block.pages : block.kind === 'toolResult' && !block.shrunk && block.read?.pages;
    for (const [uploadId, numbers] of Object.entries(pages || {})) {
      all[uploadId] = [...new Set([...(all[uploadId] ?? []), ...numbers])];
    }
  }
  return all;
}

/** How far past its ceiling a prompt of `tokens` is. Documents that the settings keep whole do not count. */
export function pressureOf(plan: Plan, tokens: number, situation: Situation): number {
  const kept =
    situation.settings.DOCUMENT_OFFLOAD === 'never'
      ? plan.messages.flatMap(({ blocks }) => blocks.filter(isWhole))
      : [];
  return (tokens - sumOf(kept, (block) => block.load.tokens)) / ceilingOf(situation);
}
