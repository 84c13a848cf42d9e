import { roomForReads } from '../context/budget.ts';
import { isSlice } from '../context/changes.ts';
import { pagesShownIn } from '../context/compaction.ts';
import { layout } from '../context/layout.ts';
import type { Plan } from '../context/types.ts';
import { factsOfPicture } from '../ingest/describe.ts';
import { NO_LOAD } from '../model/room.ts';
import { sumOf } from '../numbers.ts';
import { readDocument } from '../reading/read.ts';
import { TOOL_NAME } from '../reading/tool-spec.ts';
import type { ReadBlock, Shelf } from '../reading/types.ts';
import { newDocumentName } from '../store/keys.ts';
import { type Block, blocksOf, type Message, type ToolResult, type ToolUse } from '../store/turn.ts';
import { shelfOf } from './shelf.ts';
import { type ActiveTurn, type Progress, situationOf } from './types.ts';

export const refusal = ({ id }: ToolUse, text: string): ToolResult => ({
  kind: 'toolResult',
  id,
  status: 'error',
  blocks: [{ kind: 'text', text }],
});

/** Answers the tool calls of `request` one by one, since each takes some of the room that they share. */
export async function serveReads(active: ActiveTurn, request: Message, progress: Progress): Promise<Message> {
  const { services, conversation, turn } = active;
  // An upload may have become ready, gained OCR text or been deleted while the model was writing.
  active.uploads = await conversation.uploads.all();
  const shelf = shelfOf(services, conversation, active.uploads, turn.checkpoint.keepFrom);
  const answer: Message = { role: 'user', blocks: [] };
  const running = { ...turn, messages: [...turn.messages, request, answer] };
  const planNow = () => layout(turn.checkpoint, { ...situationOf(active), running });

  let plan = planNow();
  for (const use of request.blocks.filter((block) => block.kind === 'toolUse')) {
    if (active.lease.signal.aborted) break;
    const result = await serve({ ...active, turn: running }, shelf, plan, use).catch((error) => {
      services.log.error('read_failed', error);
      return refusal(use, 'The read failed on our side. Try it once more.');
    });
    answer.blocks.push(result);
    const before = plan.load.tokens;
    plan = planNow();
    const { mode = 'invalid', pages = {} } = result.read ?? {};
    const pageCount = sumOf(Object.values(pages), (numbers) => numbers.length);
    turn.ledger.events.push({
      kind: 'document_read',
      mode,
      status: result.status,
      pages: pageCount,
      tokens: plan.load.tokens - before,
    });
    progress.toolAnswered(result);
  }
  return answer;
}

async function serve(active: ActiveTurn, shelf: Shelf, plan: Plan, use: ToolUse): Promise<ToolResult> {
  const { services, turn } = active;
  if (use.name !== TOOL_NAME || !turn.checkpoint.toolOffered) return refusal(use, 'There is no such tool.');
  const profile = services.chatProfile;
  const ownSlices = plan.messages.flatMap((message) =>
    message.turn === turn.number ? message.blocks.filter(isSlice) : [],
  );
  const room = roomForReads(
    plan,
    profile,
    sumOf(ownSlices, (block) => block.load.tokens),
    turn.lastCall,
  );
  const isPlain = turn.checkpoint.plainThrough === turn.number;
  const { status, mode, blocks, sources, pages } = await readDocument(use.input, {
    shelf,
    profile,
    room: isPlain ? { ...NO_LOAD, tokens: room.tokens, bytes: room.bytes } : room,
    pagesRead: pagesShownIn(blocksOf(turn.messages.slice(1))),
  });
  const frozen = await Promise.all(blocks.map((block) => freeze(active, block, sources)));
  return { kind: 'toolResult', id: use.id, status, blocks: frozen, read: { mode, pages } };
}

async function freeze({ conversation: { frozen } }: ActiveTurn, block: ReadBlock, sources: string[]): Promise<Block> {
  if (block.kind === 'text') return { kind: 'readText', frozen: await frozen.freeze(block.text, sources) };
  const { uploadId } = block;
  if (block.kind === 'picture') {
    const { page, picture } = block;
    return {
      kind: 'readPicture',
      frozen: await frozen.freeze(picture.bytes, [uploadId]),
      uploadId,
      page,
      picture: factsOfPicture(picture),
    };
  }
  const { pages, textTokens, bytes } = block;
  const name = newDocumentName(block);
  return { kind: 'readPdf', frozen: await frozen.freeze(bytes, [uploadId]), uploadId, pages, textTokens, name };
}
