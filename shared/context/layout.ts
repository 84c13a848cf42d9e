import { documentReadTool } from '../reading/tool-spec.ts';
import { type Checkpoint, type Message, showingsByKey } from '../store/turn.ts';
import { NO_LOAD, textLoad, totalLoad } from '../text/room.ts';
import { attachmentBlock } from './attachment.ts';
import { blockOf, frozenPiece, textPiece } from './blocks.ts';
import { liveImages } from './images.ts';
import { systemPromptOf } from './prelude.ts';
import { planBlock } from './turn-blocks.ts';
import type { Plan, PlannedBlock, PlannedMessage, Situation } from './types.ts';
import * as say from './wording.ts';

/** The request that a checkpoint stands for. It decides nothing, so inside a tool loop it only ever appends. */
export function layout(checkpoint: Checkpoint, situation: Situation): Plan {
  const { past, running, profile } = situation;
  const live = new Set(liveImages(checkpoint, situation).map((image) => image.block));
  const showings = showingsByKey(checkpoint);
  const messages: PlannedMessage[] = [];

  for (const turn of [...past.filter(({ number }) => number >= checkpoint.keepFrom), running]) {
    const place = { turn: turn.number, checkpoint, situation, showings, liveImages: live };
    const unanswered: Message[] =
      turn !== running && turn.messages.at(-1)?.role === 'user' ? [{ role: 'assistant', blocks: [] }] : [];
    for (const { role, blocks } of [...turn.messages, ...unanswered]) {
      const planned = blocks.map((block) => planBlock(block, place)).filter((block) => block.contents.length > 0);
      // Bedrock refuses an empty message, and roles that do not alternate.
      const filler = textPiece(role === 'user' ? say.EMPTY_MESSAGE : say.NO_REPLY, profile);
      messages.push({
        role,
        turn: turn.number,
        blocks: planned.length ? planned : [blockOf({ kind: 'text' }, filler)],
      });
    }
  }
  messages[0]?.blocks.unshift(...compactedBlocks(checkpoint, situation));

  const system = systemPromptOf(checkpoint, situation);
  const toolLoad = checkpoint.toolOffered ? textLoad(JSON.stringify(documentReadTool), profile) : NO_LOAD;
  const preludeLoad = totalLoad([textLoad(system, profile), toolLoad]);
  const load = totalLoad([preludeLoad, ...messages.flatMap(({ blocks }) => blocks.map((block) => block.load))]);
  return { checkpoint, system, preludeLoad, messages, load };
}

/** What stands for the compacted turns. Code writes the list of their files, so no summary can lose a handle. */
function compactedBlocks(
  { compaction, showings, keepFrom, toolOffered = false }: Checkpoint,
  situation: Situation,
): PlannedBlock[] {
  if (!compaction) return [];
  const { summary, notes, pagesRead } = compaction;
  const files = showings
    .filter((showing) => showing.turn < keepFrom)
    .map((showing) => {
      const { uploadId } = showing;
      const upload = situation.uploads.get(uploadId);
      const name = upload && upload.status !== 'deleted' ? upload.filename : uploadId;
      return attachmentBlock({ kind: 'attachment', uploadId, name }, showing, situation, { toolOffered });
    });
  return [
    blockOf({ kind: 'recovery_note' }, textPiece(say.recoveryNote(pagesRead, toolOffered), situation.profile)),
    ...files,
    ...(notes ? [blockOf({ kind: 'notes' }, frozenPiece(notes, situation))] : []),
    ...(summary ? [blockOf({ kind: 'summary' }, frozenPiece(summary, situation))] : []),
  ];
}
