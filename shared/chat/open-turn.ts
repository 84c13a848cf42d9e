import { randomUUID } from 'node:crypto';
import { type BilledCall, reserveCall } from '../billing/billed-call.ts';
import { layout } from '../context/layout.ts';
import { plan } from '../context/plan.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Uploads } from '../store/uploads.ts';
import { adopt } from './adopt.ts';
import { type Composer, createComposer, lateAttachments } from './compose.ts';
import { loadContents } from './contents.ts';
import { excerptsFor, prefetchPages } from './excerpts.ts';
import { type History, loadHistory, turnAfter } from './history.ts';
import { importHistory } from './import.ts';
import { withDigests } from './lazy-digests.ts';
import { type Lease, leaseLost, takeLease } from './lease.ts';
import { sweepOwnWrites } from './sweep.ts';
import { titleOf } from './title.ts';
import { type ActiveTurn, situationOf, type TurnRequest } from './types.ts';

export interface OpenTurn {
  active: ActiveTurn;
  firstCall: BilledCall;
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
    return await prepare(await begin(services, conversation, lease, await uploads, request));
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
  const load = () =>
    loadHistory(conversation.turns(lease.head.epoch), lease.head, {
      id: request.message.id,
      replaces: request.replaces,
    });
  const history = await load();
  if (history.unfinished) {
    // Its worker may still be alive, and may have committed in the meantime.
    await conversation.turns(lease.head.epoch).seal(history.unfinished);
    return load();
  }
  const earlier = history.next === 1 ? request.earlier() : [];
  if (earlier.length === 0) return history;
  await importHistory(services, conversation, lease, composer, earlier);
  return load();
}

async function prepare(active: ActiveTurn): Promise<OpenTurn> {
  const { services, conversation, turns, lease, turn } = active;
  const decision = plan(situationOf(active), {
    checkpoint: turn.checkpoint,
    lastCall: turn.lastCall,
    now: services.now(),
  });
  const intent = { purpose: 'chat', profile: services.chatProfile, promptTokens: decision.plan.load.tokens } as const;
  const [firstCall, excerpts] = await Promise.all([
    reserveCall(services, { ...intent, user: conversation.address.user }),
    excerptsFor(active, decision.plan.checkpoint),
  ]);
  try {
    turn.ledger.cache = decision.cache;
    await adopt(active, decision);
    turn.messages[0]?.blocks.push(...excerpts);
    const [started, contents] = await Promise.all([
      turns.start(turn, lease.token),
      loadContents(active, layout(turn.checkpoint, situationOf(active))),
    ]);
    if (!started) throw leaseLost();
    return { active: { ...active, contents }, firstCall };
  } catch (error) {
    await firstCall.cancel();
    throw error;
  }
}
