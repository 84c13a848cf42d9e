// From a request to the turn that it asks for: a new one, an edit, the rest of one that waited for approval, or none.
import { randomUUID } from 'node:crypto';
import { QueryEmbedder } from '../billing/embeddings.ts';
import { type Checkpoint, restoreCheckpoint } from '../conversation/checkpoint.ts';
import { titleOf } from '../conversation/incoming.ts';
import { attachmentsOf, awaitsApproval, type Turn, textOf, toolCallsOf } from '../conversation/turn.ts';
import { DogearError } from '../errors.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Uploads } from '../store/uploads.ts';
import { removeRefused, sweepOwnWrites } from './cleanup.ts';
import { Composer, lateAttachments, type PreparedMessage, prepareMessage, stillAwaited } from './compose.ts';
import { prepareSearch } from './excerpts.ts';
import { type History, loadHistory } from './history.ts';
import { importHistory } from './import.ts';
import { takeLease } from './lease.ts';
import { libraryIdsOf, openLibraries, withLibraries } from './libraries.ts';
import { withAnswers } from './tool-calls.ts';
import { RunningTurn, type TurnOpening } from './turn.ts';
import type { ApprovalRequest, MessageRequest, OpenTurn, TurnContext, TurnRequest } from './types.ts';

const changed = (what: string) => new DogearError('conversation_changed', `${what} Load the conversation again.`);

/** Takes the lease, plans the request and stores the user's message. If it throws, the turn does not exist. */
export async function openTurn(
  services: Services,
  conversation: ConversationStore,
  request: TurnRequest,
  remainingMs: () => number,
): Promise<OpenTurn> {
  const receivedAt = services.now();
  const [loadingUploads, loadingTools] = [conversation.uploads.all(), services.tools()];
  // They are awaited inside the `try` below. Until then, a failure must not count as an unhandled rejection.
  void Promise.allSettled([loadingUploads, loadingTools]);
  const lease = await takeLease(services, conversation, remainingMs());
  const model = services.chatModel(request.modelId ?? lease.head.modelId);
  const queries = new QueryEmbedder(services, conversation.address.user);
  const libraryIds = request.libraryIds ?? libraryIdsOf(services, lease.head);
  const libraries = () => openLibraries(services, request.caller, libraryIds);
  const context = { services, conversation, lease, model, queries, libraries, language: request.language };
  let wasEmpty = false;
  let composer: Composer | undefined;
  let undoImport: (() => Promise<void>) | undefined;
  let running: RunningTurn | undefined;
  try {
    const reaching = Promise.all([loadingUploads, libraries()]);
    const searching = reaching.then(([own, open]) => prepareSearch(context, withLibraries(own, open), request));
    // The history is awaited before anything else can fail, since the clean-up must know if the conversation was empty.
    let [history] = await Promise.all([openHistory(context, request), searching.catch(() => {})]);
    wasEmpty = !history.last;
    const [[own, open], tools] = await Promise.all([reaching, loadingTools]);
    if (open.length < (request.libraryIds?.length ?? 0))
      throw new DogearError('not_found', 'There is no such library.');
    const uploads = withLibraries(own, open);
    const [replaced] = history.replaced;
    const message = 'message' in request ? prepareMessage(context, request.message, replaced?.messages[0]) : undefined;
    const isRetry = 'message' in request && !request.replaces && message?.isUnchanged;
    // A retry changes nothing, unless its message is the last one and is still without a whole reply.
    if (isRetry && replaced && (replaced !== history.last || replaced.status === 'complete')) {
      await lease.release();
      return replayOf(replaced, uploads);
    }
    // A client that retries may not know that its message was stored.
    const mayBeLast = [history.last, ...(isRetry ? [history.parent] : [])].map((turn) => turn?.messageId ?? null);
    if (request.lastMessageId !== undefined && !mayBeLast.includes(request.lastMessageId)) {
      throw changed('The conversation has gone on elsewhere.');
    }

    composer = new Composer(context, uploads);
    const earlier = 'message' in request && wasEmpty ? request.earlier() : [];
    if (earlier.length > 0) {
      undoImport = await importHistory(context, composer, earlier);
      history = await openHistory(context, request);
    }
    const opening =
      'message' in request
        ? await openingOfMessage(request, message as PreparedMessage, history, composer)
        : openingOfApprovals(request, history);
    running = new RunningTurn(context, {
      ...opening,
      history,
      uploads: composer.uploads,
      libraries: open,
      tools,
      picked: { modelId: request.modelId, libraryIds: request.libraryIds },
      caller: request.caller,
      receivedAt,
      remainingMs,
    });
    await running.start();
    return running;
  } catch (error) {
    const failed = (fault: unknown) => services.log.error('cleanup_failed', fault);
    async function takeBack(): Promise<void> {
      await undoImport?.();
      await removeRefused(context, composer?.created ?? [], wasEmpty);
    }
    if (!running?.mayBeStored) await takeBack().catch(failed);
    await lease.release();
    await sweepOwnWrites(context, running ? [running.turn.number] : []).catch(failed);
    throw error;
  }
}

async function openHistory({ conversation, lease }: TurnContext, request: TurnRequest): Promise<History> {
  const turns = conversation.turns(lease.head.epoch);
  const load = () => loadHistory(turns, lease.head, 'message' in request ? { messageId: request.message.id } : 'last');
  const history = await load();
  if (history.last?.status !== 'running') return history;
  // The last turn's lease has lapsed. Its worker may be alive and have committed meanwhile, so the turn is read again.
  await turns.seal(history.last.number);
  return load();
}

/** Tells the client of a stored turn as if it ran now. */
function replayOf(turn: Turn, uploads: Uploads): OpenTurn {
  return {
    turn,
    async run(observer) {
      for (const [index, message] of turn.messages.entries()) {
        if (message.role === 'user') continue;
        observer.stepStarted();
        if (textOf(message)) observer.text(textOf(message));
        for (const { use, result } of toolCallsOf(turn.messages.slice(index, index + 2))) {
          observer.toolCalled(use);
          if (!result.unfinished && !awaitsApproval(result)) observer.toolAnswered(result);
        }
      }
      observer.ended(turn, uploads);
    },
  };
}

async function openingOfMessage(
  request: MessageRequest,
  { parts, events }: PreparedMessage,
  { checkpoint, lastCall, parent, replaced }: History,
  composer: Composer,
): Promise<TurnOpening> {
  const blocks = await composer.blocksFor(parts);
  const own = attachmentsOf([{ role: 'user', blocks }]);
  await composer.settle(own, stillAwaited(checkpoint, composer.uploads, parent));
  return {
    messageId: request.message.id,
    replyId: randomUUID(),
    messages: [{ role: 'user', blocks: [...lateAttachments(checkpoint, composer.uploads, own), ...blocks] }],
    checkpoint,
    lastCall,
    events: [...events, ...(replaced.length > 0 ? [{ kind: 'regenerate' } as const] : [])],
    title: titleOf(request.message),
  };
}

/**
 * The rest of a reply is a new turn that replaces the waiting one. Storing it uses the answers up, so a call runs at
 * most once however often they are sent. What runs is the stored call, and never the client's copy of it.
 */
function openingOfApprovals({ approvals }: ApprovalRequest, { last, inherited, checkpoint }: History): TurnOpening {
  const waiting = toolCallsOf(last?.messages ?? []).filter(({ result }) => awaitsApproval(result));
  const isAnswered = waiting.some(({ result }) => approvals.some(({ id }) => id === result.approval?.id));
  if (!last || !isAnswered) throw changed('No tool call is waiting for this approval any more.');
  const waited = renumbered(restoreCheckpoint(inherited, last.saved), last.number, last.number + 1);
  const isBehind = (waited.notes.through ?? 0) < (checkpoint.notes.through ?? 0);
  return {
    messageId: last.messageId,
    replyId: last.replyId,
    startedAt: last.startedAt,
    messages: withAnswers(last.messages, approvals),
    checkpoint: isBehind ? { ...waited, notes: checkpoint.notes } : waited,
    lastCall: last.lastCall,
    events: [],
    answered: waiting.map(({ use }) => use.id),
  };
}

function renumbered(checkpoint: Checkpoint, from: number, to: number): Checkpoint {
  const { files, textOnlyThrough, compaction } = checkpoint;
  const moved = <Placed extends { turn: number }>(placed: Placed) =>
    placed.turn === from ? { ...placed, turn: to } : placed;
  return {
    ...checkpoint,
    files: files.map(moved),
    textOnlyThrough: textOnlyThrough === from ? to : textOnlyThrough,
    compaction: compaction && { ...compaction, oldestImage: compaction.oldestImage && moved(compaction.oldestImage) },
  };
}
