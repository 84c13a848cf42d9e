import { randomUUID } from 'node:crypto';
import { restoresOf } from '../context/changes.ts';
import { layout } from '../context/layout.ts';
import { plan } from '../context/plan.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import { attachmentsOf } from '../store/turn.ts';
import type { Uploads } from '../store/uploads.ts';
import { adopt } from './adopt.ts';
import { type ReadyCall, reserveFor } from './call-model.ts';
import { type Composer, createComposer, lateAttachments } from './compose.ts';
import { loadContents } from './contents.ts';
import { addExcerpts, excerptsFor, prefetchPages } from './excerpts.ts';
import { type History, loadHistory, turnAfter } from './history.ts';
import { importHistory } from './import.ts';
import { withDigests } from './lazy-digests.ts';
import { type Lease, leaseLost, takeLease } from './lease.ts';
import { sweepOwnWrites } from './sweep.ts';
import { titleOf } from './title.ts';
import { type ActiveTurn, situationOf, type TurnRequest } from './types.ts';

export interface OpenTurn {
  active: ActiveTurn;
  firstCall: ReadyCall;
}

/** Takes the lease, plans the request and stores the user's message. If it throws, the turn does not exist. */
export async function openTurn(
  services: Services,
  conversation: ConversationStore,
  request: TurnRequest,
  remainingMs: number,
): Promise<OpenTurn> {
  const uploads = conversation.uploads.all();
  // Its failure is met below, where there is a lease to release.
  uploads.catch(() => {});
  const lease = await takeLease(services, conversation, { remainingMs, title: titleOf(request.message) });
  try {
    const active = await begin(services, conversation, lease, await uploads, request);
    return { active, firstCall: await prepareFirstCall(active) };
  } catch (error) {
    await lease.release();
    await sweepOwnWrites(conversation, lease);
    throw error;
  }
}

async function begin(
  services: Services,
  conversation: ConversationStore,
  lease: Lease,
  known: Uploads,
  request: TurnRequest,
): Promise<ActiveTurn> {
  const composer = createComposer(services, conversation, lease, known);
  const [history] = await Promise.all([
    historyFor(services, conversation, lease, composer, request),
    prefetchPages(conversation, known),
  ]);
  const { message, events } = await composer.compose(request.message, history.replaced);
  const uploads = await composer.settle([message]);
  message.blocks.unshift(...lateAttachments(history.checkpoint, uploads, message));

  const ids = { messageId: request.message.id, replyId: randomUUID() };
  const turn = turnAfter(history, { ...ids, startedAt: services.now(), messages: [message] });
  turn.ledger.events.push(...events, ...(history.replaced ? [{ kind: 'regenerate' } as const] : []));
  const turns = conversation.turns(lease.head.epoch);
  const { past, loaded } = history;
  const active = { services, conversation, turns, lease, past, loaded, turn, uploads, contents: new Map() };
  return { ...active, uploads: await withDigests(active, { store: true }) };
}

async function historyFor(
  services: Services,
  conversation: ConversationStore,
  lease: Lease,
  composer: Composer,
  request: TurnRequest,
): Promise<History> {
  // An import changes the epoch.
  const turns = () => conversation.turns(lease.head.epoch);
  const load = () => loadHistory(turns(), lease.head, { id: request.message.id, replaces: request.replaces });
  const history = await load();
  if (history.unfinished) {
    // Its worker may still be alive, and may have committed in the meantime.
    await turns().seal(history.unfinished);
    return load();
  }
  const earlier = history.next === 1 ? request.earlier() : [];
  if (earlier.length === 0) return history;
  await importHistory(services, conversation, lease, composer, earlier);
  return load();
}

async function prepareFirstCall(active: ActiveTurn): Promise<ReadyCall> {
  const { services, turns, lease, turn } = active;
  const { checkpoint, lastCall } = turn;
  const decision = plan(situationOf(active), { checkpoint, lastCall, now: services.now() });
  const [billed, excerpts] = await Promise.all([
    reserveFor(active, decision.plan),
    excerptsFor(active, decision.plan.checkpoint),
  ]);
  try {
    turn.ledger.cache = decision.cache;
    await adopt(active, decision);
    if (excerpts) addExcerpts(active, excerpts);
    // The decision's own plan has neither the excerpts nor a new summary.
    const planned = layout(turn.checkpoint, situationOf(active));
    const [started] = await Promise.all([
      turns.start(turn, lease.token),
      active.conversation.uploads.markSent(attachmentsOf(turn.messages).map(({ uploadId }) => uploadId)),
      loadContents(active, planned),
    ]);
    if (!started) throw leaseLost();
    turn.ledger.events.push(...restoresOf(planned, active.contents, situationOf(active)));
    return { planned, billed };
  } catch (error) {
    await billed.cancel();
    throw error;
  }
}
