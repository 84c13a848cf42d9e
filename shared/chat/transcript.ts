import type { PromptInputs, PromptTurn } from '../context/types.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { type Block, isForModelAlone, textOf, uploadIdsIn } from '../conversation/turn.ts';
import { sumOf } from '../numbers.ts';
import { isLibraryFile } from '../store/keys.ts';
import { isRemoved, readyIn, type Uploads } from '../store/uploads.ts';
import { citationsIn } from '../text/citations.ts';
import { estimateTokens, truncate } from '../text/tokens.ts';

type SpokenTurn = Pick<PromptTurn, 'number' | 'messages'>;

/** A message's heading and its truncation marker. */
const OVERHEAD_TOKENS = 24;

/** A message cut shorter than this says nothing, so the oldest go instead. */
const LEAST_TOKENS = 40;

/**
 * What the user, the model and its tools wrote, as far as the user may see it. Text from documents stays out, since it
 * can be read again or deleted.
 */
function wordsOf(block: Block): string[] {
  if (block.kind === 'toolResult') return isForModelAlone(block) ? [`${block.output}`] : block.blocks.flatMap(wordsOf);
  if (block.kind === 'attachment') return [`[Attached ${block.name} as ${block.uploadId}]`];
  return block.kind === 'text' && block.text.trim() ? [block.text] : [];
}

interface Utterance {
  heading: string;
  text: string;
}

/** Two for each turn: the user's, and all of the reply. */
function utterancesOf(turns: readonly SpokenTurn[]): Utterance[] {
  const said = (messages: SpokenTurn['messages']) =>
    messages.flatMap(({ blocks }) => blocks.flatMap(wordsOf)).join('\n');
  return turns.flatMap(({ number, messages }) => [
    { heading: `Turn ${number}, user`, text: said(messages.slice(0, 1)) },
    { heading: `Turn ${number}, assistant`, text: said(messages.slice(1)) },
  ]);
}

/** Markdown within `maxTokens`. The longest messages are cut first, all to one length. */
export function transcriptOf(turns: readonly SpokenTurn[], maxTokens: number): string {
  let left = maxTokens;
  const hasRoom = ({ text }: Utterance) => {
    left -= OVERHEAD_TOKENS + Math.min(LEAST_TOKENS, estimateTokens(text));
    return left >= 0;
  };
  const utterances = utterancesOf(turns)
    .filter(({ text }) => text)
    .reverse()
    .filter(hasRoom)
    .reverse();
  const share = evenShare(
    utterances.map(({ text }) => estimateTokens(text)),
    maxTokens - utterances.length * OVERHEAD_TOKENS,
  );
  return utterances.map(({ heading, text }) => `## ${heading}\n\n${truncate(text, share)}`).join('\n\n');
}

/** The largest cap at which the capped sizes stay within `total`. */
function evenShare(sizes: readonly number[], total: number): number {
  if (sumOf(sizes, (size) => size) <= total) return Infinity;
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return left;
}

/** A whole conversation is worked through in this many calls side by side, at most. */
const MOST_BATCHES = 8;

/** The turns in runs of about `tokens` each, or longer ones where there would be too many. */
export function batchesOf<T extends SpokenTurn>(turns: readonly T[], tokens: number): T[][] {
  const sizeOf = (turn: T) => sumOf(utterancesOf([turn]), ({ text }) => OVERHEAD_TOKENS + estimateTokens(text));
  const size = Math.max(tokens, sumOf(turns, sizeOf) / MOST_BATCHES);
  const batches: T[][] = [];
  let before = 0;
  for (const turn of turns) {
    if (before >= batches.length * size) batches.push([]);
    batches.at(-1)?.push(turn);
    before += sizeOf(turn);
  }
  return batches;
}

/** The uploads that a turn attached, showed something of, or cited. */
const uploadsIn = ({ messages }: Pick<SpokenTurn, 'messages'>): string[] => [
  ...uploadIdsIn(messages),
  ...messages.slice(1).flatMap((message) => citationsIn(textOf(message)).map(({ uploadId }) => uploadId)),
];

/**
 * The turns as a summary or notes may see them. The user's own words always stay. A deleted file goes, and so does the
 * reply of each turn that attached it, showed something of it or cited it. The same holds for a library's file that
 * is out of reach.
 */
export function withoutDeletedFiles(turns: readonly SpokenTurn[], uploads: Uploads): SpokenTurn[] {
  const isDeleted = (uploadId: string) => isRemoved(uploadId, uploads);
  return turns.map(({ number, messages }) => {
    if (!uploadsIn({ messages }).some(isDeleted)) return { number, messages };
    const blocks = messages[0]?.blocks.filter((block) => block.kind !== 'attachment' || !isDeleted(block.uploadId));
    return { number, messages: [{ role: 'user', blocks: blocks ?? [] }] };
  });
}

/** The uploads that the replies of these turns may have drawn on: all that were attached by then, or read. */
export function uploadsBehind(
  turns: readonly SpokenTurn[],
  { files, keepFrom, compaction }: Checkpoint,
  { past, uploads }: PromptInputs,
): string[] {
  // Of a compacted upload only the latest attachment is kept, so it may have been attached at any turn before that.
  const last = Math.max(turns.at(-1)?.number ?? 0, keepFrom - 1);
  const attached = files.flatMap(({ turn, uploadId }) => (turn <= last ? uploadId : []));
  // A library's file is never attached. It bears on every reply from the first turn that showed something of it.
  const earlier = [
    ...(compaction?.summary?.sources ?? []),
    ...past.filter(({ number }) => number <= last).flatMap(uploadsIn),
  ];
  return [...attached, ...earlier.filter(isLibraryFile), ...turns.flatMap(uploadsIn)].filter((id) =>
    readyIn(uploads, id),
  );
}
