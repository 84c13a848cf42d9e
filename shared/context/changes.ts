// The ledger's view of plans: what one holds, and how it differs from the one before.

import { type Checkpoint, fileKey, filesByKey } from '../conversation/checkpoint.ts';
import { attachmentsOf, blocksOf } from '../conversation/turn.ts';
import type { DocumentContext, LedgerEvent } from '../ledger/records.ts';
import { readyIn } from '../store/uploads.ts';
import { liveImages } from './images.ts';
import type { Decision } from './plan.ts';
import { type Contents, keyOf, storedIn } from './render.ts';
import { blocksIn, isSlice, isWhole, type Plan, type PlannedBlock, type PromptInputs, tokensOf } from './types.ts';

const isDigest = (block: PlannedBlock) => block.form === 'digest';

/** What a decision took out of the prompt. */
export function changesOf(
  before: Checkpoint,
  { plan, offloadReason: reason }: Decision,
  inputs: PromptInputs,
): LedgerEvent[] {
  const after = plan.checkpoint;
  const files = filesByKey(after.files);
  const offloads = before.files.filter(isWhole).flatMap(({ turn, uploadId, tokens }): LedgerEvent[] => {
    const now = files.get(fileKey(turn, uploadId));
    if ((now && isWhole(now)) || !readyIn(inputs.uploads, uploadId)) return [];
    return [
      { kind: 'document_offload', uploadId, reason, tokensBefore: tokens, tokensAfter: now?.digest?.tokens ?? 0 },
    ];
  });
  const images = imagesTrimmed(before, after, inputs);
  return [...offloads, ...(images ? [{ kind: 'images_stripped', images } as const] : [])];
}

function imagesTrimmed(before: Checkpoint, after: Checkpoint, inputs: PromptInputs): number {
  const previous = inputs.past.at(-1);
  if (!previous) return 0;
  const live = new Set(liveImages(after, inputs).map((image) => image.block));
  return liveImages(before, { ...inputs, past: inputs.past.slice(0, -1), running: previous }).filter(
    ({ block, turn }) =>
      !live.has(block) && turn >= after.keepFrom && (block.kind === 'attachment' || turn >= after.shrunkBefore),
  ).length;
}

/** How a turn's first request restored the conversation's documents. */
export function restoresOf(plan: Plan, contents: Contents, { running, uploads }: PromptInputs): LedgerEvent[] {
  const own = new Set(attachmentsOf(running.messages).map(({ uploadId }) => uploadId));
  const files = blocksIn(plan);
  const digests = files.filter((block) => isDigest(block) && !own.has(block.uploadId ?? ''));
  const isLost = (block: PlannedBlock) =>
    isWhole(block) && storedIn(block.parts).some(({ source }) => !contents.get(keyOf(source)));
  const stripped = files.filter((block) => block.form === 'placeholder' || isLost(block));

  const hashOf = (uploadId: string) => readyIn(uploads, uploadId)?.sha256;
  const earlierHashes = plan.checkpoint.files
    .filter(({ turn, form }) => turn < running.number && form !== 'pending')
    .map(({ uploadId }) => hashOf(uploadId));
  const reuploads = [...own].filter((id) => hashOf(id) && earlierHashes.includes(hashOf(id)));

  const events: LedgerEvent[] = reuploads.map((uploadId) => ({ kind: 'document_reupload', uploadId }));
  if (digests.length)
    events.push({ kind: 'document_rehydrated', documents: digests.length, digestTokens: tokensOf(digests) });
  if (stripped.length) events.push({ kind: 'document_stripped', documents: stripped.length });
  return events;
}

export function documentContextOf(plan: Plan, { running, uploads }: PromptInputs): DocumentContext {
  const blocks = blocksIn(plan);
  const [whole, digests, slices] = [blocks.filter(isWhole), blocks.filter(isDigest), blocks.filter(isSlice)];
  const attached = [...new Set(plan.checkpoint.files.flatMap(({ uploadId }) => readyIn(uploads, uploadId) ?? []))];
  return {
    attached: attached.length,
    whole: whole.length,
    wholeTokens: tokensOf(whole),
    digests: digests.length,
    digestTokens: tokensOf(digests),
    slices: slices.length,
    sliceTokens: tokensOf(slices),
    formats: [...new Set(attached.map(({ format }) => format))],
    reads: blocksOf(running.messages).filter((block) => block.kind === 'toolResult' && block.read).length,
  };
}
