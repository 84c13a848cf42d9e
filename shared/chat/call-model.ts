import { type BilledCall, reserveCall } from '../billing/billed-call.ts';
import { documentContextOf, restoresOf } from '../context/changes.ts';
import { layout } from '../context/layout.ts';
import { plan } from '../context/plan.ts';
import { render } from '../context/render.ts';
import { resendTokensOf } from '../context/resend.ts';
import { RequestRefusedError } from '../model/errors.ts';
import type { Reply } from '../model/reply.ts';
import { promptTokensOf } from '../model/usage.ts';
import { adopt, freezeDigests } from './apply.ts';
import { loadContents } from './contents.ts';
import { type ActiveTurn, type Progress, situationOf } from './types.ts';

/** One call of the chat model. A request that Bedrock refuses is made smaller or plainer, once for each reason in a turn. */
export async function callModel(active: ActiveTurn, progress: Progress, reserved?: BilledCall): Promise<Reply> {
  const { services, turn } = active;
  try {
    return await send(active, progress, reserved);
  } catch (error) {
    if (!(error instanceof RequestRefusedError)) throw error;
    const { reason } = error;
    if (turn.ledger.events.some((event) => event.kind === 'request_refused' && event.reason === reason)) throw error;
    turn.ledger.events.push({ kind: 'request_refused', reason });

    // Reasoning is signed together with all that came before it, which is about to change.
    for (const message of turn.messages) message.blocks = message.blocks.filter((block) => block.kind !== 'reasoning');
    const refused = turn.checkpoint;
    const decision = plan(situationOf(active), {
      checkpoint: refused,
      lastCall: turn.lastCall,
      now: services.now(),
      refused: reason,
    });
    await freezeDigests(active, decision);
    await adopt(active, decision);
    return callModel(active, progress).catch((again) => {
      // Plain forms are kept only if they work. Otherwise the fault lay elsewhere, and the images come back.
      if (reason === 'invalid' && turn.checkpoint.keepFrom === refused.keepFrom) turn.checkpoint = refused;
      throw again;
    });
  }
}

async function send(active: ActiveTurn, progress: Progress, reserved?: BilledCall): Promise<Reply> {
  const { services, conversation, lease, turn } = active;
  const profile = services.chatProfile;
  const situation = situationOf(active);
  const planned = layout(turn.checkpoint, situation);
  const estimatedTokens = planned.load.tokens;
  active.contents = await loadContents(active, planned);
  if (reserved) turn.ledger.events.push(...restoresOf(planned, active.contents, situation));

  const intent = { user: conversation.address.user, purpose: 'chat', profile, promptTokens: estimatedTokens } as const;
  const call = reserved ?? (await reserveCall(services, intent));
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
