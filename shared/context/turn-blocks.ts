import { type Block, type Checkpoint, type Showings, showingKey, type ToolResult } from '../store/turn.ts';
import { isIntact } from '../store/uploads.ts';
import { pdfLoad, pictureLoad, textLoad, totalLoad } from '../text/room.ts';
import { attachmentBlock } from './attachment.ts';
import { blockOf, frozenPiece, joinPieces, type Piece, textPiece } from './blocks.ts';
import { parsePlaceholder } from './placeholder.ts';
import type { PlannedBlock, Situation } from './types.ts';
import * as say from './wording.ts';

/** Where a block stands. */
export interface Place {
  turn: number;
  checkpoint: Checkpoint;
  situation: Situation;
  showings: Showings;
  liveImages: ReadonlySet<Block>;
}

/** One stored block as the checkpoint shows it. */
export function planBlock(block: Block, place: Place): PlannedBlock {
  const { turn, checkpoint, situation } = place;
  const { profile } = situation;
  const text = (words: string) => textPiece(words, profile);
  switch (block.kind) {
    case 'text':
      return blockOf({ kind: 'text', form: parsePlaceholder(block.text) && 'placeholder' }, text(block.text));
    case 'attachment': {
      const { uploadId } = block;
      const showing = place.showings.get(showingKey(turn, uploadId));
      const view = { toolOffered: checkpoint.toolOffered, live: place.liveImages.has(block) };
      return attachmentBlock(block, showing ?? { turn, uploadId, form: 'handle' }, situation, view);
    }
    case 'excerpts':
      return turn < checkpoint.shrunkBefore
        ? blockOf({ kind: 'excerpts', form: 'shrunk' }, text(say.shrunk('search hits', block.pages)))
        : blockOf({ kind: 'excerpts', form: 'whole' }, frozenPiece(block.frozen, situation));
    case 'toolUse': {
      const { id: toolUseId, name, input } = block;
      // Bedrock refuses tool blocks in a request that offers no tool.
      if (!checkpoint.toolOffered || block.asText)
        return blockOf({ kind: 'tool_call' }, text(say.toolCallAsText(name, input)));
      const toolUse = { toolUseId, name, input: input as Record<string, never> };
      return {
        kind: 'tool_call',
        contents: [{ literal: { toolUse } }],
        load: textLoad(JSON.stringify(toolUse), profile),
      };
    }
    case 'toolResult':
      return planResult(block, place);
    case 'reasoning': {
      const { text: thought, signature, redacted } = block;
      const reasoningContent = redacted
        ? { redactedContent: redacted }
        : { reasoningText: { text: thought, signature } };
      const contents = turn === situation.running.number ? [{ literal: { reasoningContent } }] : [];
      return { kind: 'reasoning', contents, load: textLoad(thought, profile) };
    }
    default:
      return blockOf({ kind: 'tool_result' }, readPiece(block, place));
  }
}

function planResult(result: ToolResult, place: Place): PlannedBlock {
  const { id, status, blocks, read } = result;
  const { profile } = place.situation;
  const shrunk = read && (result.shrunk || place.turn < place.checkpoint.shrunkBefore);
  const inner = shrunk
    ? textPiece(say.shrunk(`${read.mode} result`, read.pages), profile)
    : joinPieces(blocks.map((block) => planBlock(block, place)));
  const labels = { kind: 'tool_result', form: shrunk ? 'shrunk' : 'whole' } as const;
  if (!place.checkpoint.toolOffered || result.asText) return blockOf(labels, inner);
  const results = inner.contents.length ? inner.contents : textPiece(say.EMPTY_MESSAGE, profile).contents;
  return {
    ...labels,
    contents: [{ toolUseId: id, status, results }],
    load: totalLoad([inner.load, textLoad(id, profile)]),
  };
}

function readPiece(
  block: Extract<Block, { kind: `read${string}` }>,
  { turn, checkpoint, situation, liveImages }: Place,
): Piece {
  const { frozen } = block;
  const { profile, uploads } = situation;
  if (block.kind === 'readText' || !isIntact(frozen, uploads)) return frozenPiece(frozen, situation);
  if (block.kind === 'readPicture') {
    const fallback = say.pictureLeftOut(block.uploadId, block.page);
    if (!liveImages.has(block)) return textPiece(fallback, profile);
    const content = { as: 'image', format: block.picture.format, source: { frozen }, fallback } as const;
    return { contents: [content], load: pictureLoad(block.picture, profile) };
  }
  const fallback = say.pdfLeftOut(block.uploadId, block.pages);
  if (turn <= (checkpoint.plainThrough ?? 0)) return textPiece(fallback, profile);
  const load = pdfLoad({ pages: block.pages.length, textTokens: block.textTokens, bytes: frozen.bytes }, profile);
  return { contents: [{ as: 'pdf', name: block.name, source: { frozen }, fallback }], load };
}
