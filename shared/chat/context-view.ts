import { ceilingOf } from '../context/budget.ts';
import { plan } from '../context/plan.ts';
import { resendTokensOf, resendTokensOfFile } from '../context/resend.ts';
import { sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import type { Head } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Message } from '../store/turn.ts';
import { readyIn } from '../store/uploads.ts';
import { lateAttachments } from './compose.ts';
import { loadHistory, turnAfter } from './history.ts';
import { withDigests } from './lazy-digests.ts';
import { situationOf } from './types.ts';

/** The plan of a turn that began now, without its message. It is made as a real turn's is, and writes nothing. */
export async function contextView(services: Services, conversation: ConversationStore, head: Head) {
  const [history, known] = await Promise.all([
    loadHistory(conversation.turns(head.epoch), head),
    conversation.uploads.all(),
  ]);
  const message: Message = { role: 'user', blocks: [] };
  message.blocks.push(...lateAttachments(history.checkpoint, known, message));
  const turn = turnAfter(history, { messageId: '', replyId: '', startedAt: services.now(), messages: [message] });
  const draft = { services, conversation, past: history.past, turn, uploads: known };
  const situation = situationOf({ ...draft, uploads: await withDigests(draft, { store: false }) });
  const decision = plan(situation, { checkpoint: turn.checkpoint, lastCall: turn.lastCall, now: turn.startedAt });

  const blocks = decision.plan.messages.flatMap(({ role, turn: number, blocks: planned }) =>
    planned
      .filter(({ kind }) => number < turn.number || kind !== 'text')
      .map(({ kind, form, uploadId, load }) => {
        const upload = readyIn(known, uploadId ?? '');
        const wholeTokens = upload && !upload.picture ? resendTokensOfFile(upload, situation) : undefined;
        return {
          kind,
          form,
          tokens: load.tokens,
          role,
          turn: number,
          uploadId,
          filename: upload?.filename,
          wholeTokens,
        };
      }),
  );
  const all = [{ kind: 'system' as const, tokens: decision.plan.preludeLoad.tokens }, ...blocks];
  const tokens = sumOf(all, (block) => block.tokens);
  return {
    cache: decision.cache,
    compacts: decision.compactedFrom !== undefined,
    tokens,
    ceiling: ceilingOf(situation),
    resendTokens: resendTokensOf(decision.plan, situation) ?? tokens,
    blocks: all,
  };
}
