import { changesOf } from '../context/changes.ts';
import { layout } from '../context/layout.ts';
import type { Decision } from '../context/plan.ts';
import { readyIn } from '../store/uploads.ts';
import { summarise } from './summary.ts';
import { type ActiveTurn, situationOf } from './types.ts';

/** Freezes the digests that a decision shows for the first time, as their rows have them now. */
async function freezeDigests({ services, conversation, turn, uploads }: ActiveTurn, { plan }: Decision): Promise<void> {
  const known = new Set(turn.checkpoint.showings.map(({ digest }) => digest?.hash));
  await Promise.all(
    plan.checkpoint.showings.map(async ({ uploadId, digest }) => {
      const text = digest && !known.has(digest.hash) && readyIn(uploads, uploadId)?.digest?.text;
      // Should this fail, later turns fall back on the row's own digest.
      if (text)
        await conversation.frozen.freeze(text, [uploadId]).catch((error) => services.log.error('freeze_failed', error));
    }),
  );
}

/** Makes a decision the turn's own: freezes its digests, records its changes, and summarises what it cuts. */
export async function adopt(active: ActiveTurn, decision: Decision): Promise<void> {
  const { turn } = active;
  const { checkpoint } = decision.plan;
  const { compactedFrom: tokensBefore } = decision;
  await freezeDigests(active, decision);
  turn.ledger.events.push(...changesOf(turn.checkpoint, decision, situationOf(active)));
  turn.checkpoint = checkpoint;
  if (tokensBefore === undefined || !checkpoint.compaction) return;

  const gone = active.past.filter(({ number }) => number < checkpoint.keepFrom);
  const { summary, method } = await summarise(active, gone);
  turn.checkpoint = { ...checkpoint, compaction: { ...checkpoint.compaction, summary } };
  active.past = active.past.slice(gone.length);
  const tokensAfter = layout(turn.checkpoint, situationOf(active)).load.tokens;
  turn.ledger.events.push(
    { kind: 'compaction', method, turns: gone.length, tokensBefore, tokensAfter },
    {
      kind: 'recovery_note',
      attachments: checkpoint.showings.filter((showing) => showing.turn < checkpoint.keepFrom).length,
    },
  );
}
