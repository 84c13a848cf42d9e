import { type BilledCall, reserveCall } from '../billing/billed-call.ts';
import { documentContextOf, restoresOf } from '../context/changes.ts';
import { layout } from '../context/layout.ts';
import { plan } from '../context/plan.ts';
import { render } from '../context/render.ts';
import { resendTokensOf } from '../context/resend.ts';
import { RequestRefusedError } from '../model/errors.ts';
import type { Reply } from '../model/reply.ts';
import { promptTokensOf } from '../model/usage.ts';
import type { Block, Turn } from '../store/turn.ts';
import { adopt } from './adopt.ts';
import { loadContents } from './contents.ts';
import { type ActiveTurn, type Progress, situationOf } from './types.ts';

/**
 * One call of the chat model. A turn's first is reserved already. A request that Bedrock refuses is made smaller or
 * plainer, once for each reason in a turn.
 */
export async function callModel(active: ActiveTurn, progress: Progress, firstCall?: BilledCall): Promise<Reply> {
  const { services, turn } = active;
  try {
    return await send(active, progress, firstCall);
  } catch (error) {
    if (!(error instanceof RequestRefusedError)) throw error;
    const { reason } = error;
    if (turn.ledger.events.some((event) => event.kind === 'request_refused' && event.reason === reason)) throw error;
    turn.ledger.events.push({ kind: 'request_refused', reason });

    loosenRounds(turn, reason);
    const { checkpoint, lastCall } = turn;
    const eventsBefore = turn.ledger.events.length;
    await adopt(active, plan(situationOf(active), { checkpoint, lastCall, now: services.now(), refused: reason }));
    return callModel(active, progress).catch((again) => {
      // Plain forms are kept only if they work. Otherwise the fault lay elsewhere, and the images come back.
      if (reason === 'invalid' && turn.checkpoint.keepFrom === checkpoint.keepFrom) {
        turn.checkpoint = checkpoint;
        turn.ledger.events.length = eventsBefore;
      }
      throw again;
    });
  }
}

/** Reasoning is signed with all before it, which is about to change, and a tool call may not lose its reasoning. */
function loosenRounds({ messages }: Turn, reason: RequestRefusedError['reason']): void {
  for (const message of messages) {
    message.blocks = message.blocks.flatMap((block): Block | Block[] => {
      if (block.kind === 'toolUse') return { ...block, asText: true };
      if (block.kind === 'toolResult') return { ...block, asText: true, shrunk: block.shrunk || reason === 'overflow' };
      return block.kind === 'reasoning' ? [] : block;
    });
  }
}

async function send(active: ActiveTurn, progress: Progress, firstCall?: BilledCall): Promise<Reply> {
  const { services, conversation, lease, turn } = active;
  const profile = services.chatProfile;
  const situation = situationOf(active);
  const planned = layout(turn.checkpoint, situation);
  const estimatedTokens = planned.load.tokens;
  active.contents = await loadContents(active, planned);
  if (firstCall) turn.ledger.events.push(...restoresOf(planned, active.contents, situation));

  const intent = { user: conversation.address.user, purpose: 'chat', profile, promptTokens: estimatedTokens } as const;
  const call = firstCall ?? (await reserveCall(services, intent));
  const { reply, record } = await call.send(render(planned, active.contents, profile), {
    signal: lease.signal,
    onText: progress.text,
  });
  turn.ledger.calls.push({
    ...record,
    gapSeconds: turn.lastCall && (record.at - turn.lastCall.at) / 1000,
    documents: documentContextOf(planned, situation),
  });
  const reportedTokens = promptTokensOf(record);
  turn.lastCall = { at: record.at, estimatedTokens, reportedTokens, resendTokens: resendTokensOf(planned, situation) };
  return reply;
}
