import {
  awaitsApproval,
  type Block,
  type Message,
  type ToolResult,
  type ToolUse,
  type Turn,
  toolCallsOf,
} from '../../conversation/turn.ts';
import { mediaTypeOf } from '../../documents/media-types.ts';
import type { Uploads } from '../../store/uploads.ts';
import type { UiMessage } from '../schemas.ts';
import { withoutImages } from './image-guard.ts';
import { fileErrorsOf, sourcesCitedIn, toolOutcomeOf } from './parts.ts';

type Part = UiMessage['parts'][number];

/**
 * A stored turn as the two messages that `useChat` would hold after streaming it. Only the conversation's last turn
 * can still be waiting for approval, since any later message has declined it.
 */
export function uiMessagesOf(turn: Turn, uploads: Uploads, isLast: boolean): UiMessage[] {
  const opening = turn.messages.slice(0, 1);

  const toolPart = ({ use, result }: { use: ToolUse; result: ToolResult }): Part => {
    const call = { type: `tool-${use.name}`, toolCallId: use.id, input: use.input, providerExecuted: true };
    const { approval } = result;
    if (isLast && awaitsApproval(result)) return { ...call, state: 'approval-requested', approval };
    if (result.unfinished && turn.status === 'running') return { ...call, state: 'input-available' };
    return { ...call, ...toolOutcomeOf(result), approval: approval && { approved: false, ...approval } };
  };
  const stepParts = (step: Message, index: number): Part[] => {
    if (step.role === 'user') return [];
    const text = withoutImages(step.blocks.map((block) => (block.kind === 'text' ? block.text : '')).join(''));
    const calls = toolCallsOf(turn.messages.slice(index, index + 2)).map(toolPart);
    return [{ type: 'step-start' }, ...(text ? [{ type: 'text', text, state: 'done' }] : []), ...calls];
  };
  const reply = [...fileErrorsOf(turn), ...turn.messages.flatMap(stepParts), ...sourcesCitedIn(turn, uploads)].map(
    (part) => ({ ...part }),
  );
  return [
    { id: turn.messageId, role: 'user', parts: opening.flatMap(({ blocks }) => blocks.flatMap(userParts)) },
    {
      id: turn.replyId,
      role: 'assistant',
      parts: reply,
      metadata: { status: turn.status, cutShort: turn.cutShort, error: turn.failure, feedback: turn.feedback },
    },
  ];
}

function userParts(block: Block): Part[] {
  if (block.kind === 'text') return [{ type: 'text', text: block.text }];
  if (block.kind !== 'attachment' || block.origin === 'late') return [];
  return [
    { type: 'file', mediaType: mediaTypeOf(block.format), filename: block.name, url: `upload:${block.uploadId}` },
  ];
}
