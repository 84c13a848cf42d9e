// One turn from top to bottom: plan the prompt, store the message, call the model and its tools, and commit.
// Only this file changes a running turn. Everything that it calls gives values back.
import { isDeepStrictEqual } from 'node:util';
import { type CallIntent, callModel, type Reservation, reserveCall } from '../billing/billed-call.ts';
import { ScanModel } from '../billing/scan-model.ts';
import { correctedTokens, hardRoom, roomForResult, TOOL_ROUNDS } from '../context/budget.ts';
import { changesOf, documentContextOf, restoresOf } from '../context/changes.ts';
import { chooseForms } from '../context/file-forms.ts';
import { layout } from '../context/layout.ts';
import { type Decision, plan } from '../context/plan.ts';
import { type Contents, render } from '../context/render.ts';
import { resendTokensOf } from '../context/resend.ts';
import type { NamedLibrary, Plan, PromptInputs } from '../context/types.ts';
import * as say from '../context/wording.ts';
import { type Checkpoint, saveCheckpoint } from '../conversation/checkpoint.ts';
import {
  attachmentsOf,
  awaitsApproval,
  blocksOf,
  type Cut,
  type Message,
  pagesShownIn,
  type ToolResult,
  type ToolUse,
  type Turn,
  type TurnWithLedger,
  toolCallsOf,
} from '../conversation/turn.ts';
import { DogearError, failureOf } from '../errors.ts';
import type { LedgerEvent } from '../ledger/records.ts';
import { ModelError, type Reply } from '../model/model.ts';
import { promptTokensOf } from '../model/usage.ts';
import type { Head } from '../store/head.ts';
import type { TurnStore, TurnToStore } from '../store/turns.ts';
import type { Uploads } from '../store/uploads.ts';
import { roomAfter } from '../text/room.ts';
import { type CallContext, type Caller, errorOutput, type Tool, type ToolContext } from '../tools/tool.ts';
import { closedLedger, eventOfCall, measureTurn } from './accounting.ts';
import { eraseReplaced, sweepOwnWrites } from './cleanup.ts';
import { freezeNewDigests, loadContents, picturesOfShortDocuments, withDigests } from './contents.ts';
import { blocksOfExcerpts, excerptsFor } from './excerpts.ts';
import { type History, oldestNeeded } from './history.ts';
import { leaseLost, STOPPED } from './lease.ts';
import { uploadsInReach } from './libraries.ts';
import { CAPTURE_MS, captureNotes, dueForNotes } from './notes.ts';
import { shelfOf } from './shelf.ts';
import { type CompactedTexts, loadCompactedTexts, renewCompaction } from './summary.ts';
import {
  blockOfReply,
  errorResult,
  resultAwaitingApproval,
  storeOutput,
  unfinishedResult,
  withCallsAsText,
  withResult,
} from './tool-calls.ts';
import type { OpenTurn, TurnContext, TurnObserver } from './types.ts';

/** Long enough for a quota of tokens a minute to come back. */
const PATIENCE_MS = 80_000;

/** The first call's money is reserved while its excerpts are still being looked for. */
const EXCERPT_TOKENS = 6000;

/** What the new turn starts with, as its request decides. */
export interface TurnOpening extends Pick<Turn, 'messageId' | 'replyId' | 'messages' | 'lastCall'> {
  startedAt?: number;
  checkpoint: Checkpoint;
  events: LedgerEvent[];
  /** The conversation's title, should this be its first turn. */
  title?: string;
  /** The tool calls whose approval the user has just given or refused. */
  answered?: string[];
}

/** All that is known of a turn before it starts. */
interface TurnSetup extends TurnOpening {
  history: History;
  uploads: Uploads;
  libraries: readonly NamedLibrary[];
  tools: readonly Tool[];
  caller: Caller;
  /** The model and the libraries that the request picks, if it does. */
  picked: Pick<Head, 'modelId' | 'libraryIds'>;
  receivedAt: number;
  remainingMs(): number;
}

export class RunningTurn implements OpenTurn {
  readonly turn: TurnWithLedger;
  /** The write of its row has begun, so the message may be stored even if `start` throws. */
  mayBeStored = false;

  readonly #context: TurnContext;
  readonly #setup: TurnSetup;
  readonly #turns: TurnStore;
  readonly #scanModel: ScanModel;
  #checkpoint: Checkpoint;
  #uploads: Uploads;
  #pagePictures: PromptInputs['pagePictures'];
  #contents: Contents = new Map();
  /** The next call's prompt, where the step before it has laid that out already. */
  #nextPlan?: Plan;
  /** The first call's money, which `start` has reserved. */
  #reservation?: Reservation;
  /** The kinds of refusal that the request has been changed for. Each gets one more try in a turn. */
  readonly #refusals = new Set<string>();
  #saving: Promise<unknown> = Promise.resolve();

  constructor(context: TurnContext, setup: TurnSetup) {
    const { history, messageId, replyId, messages, lastCall, events, startedAt = context.services.now() } = setup;
    this.#context = context;
    this.#setup = setup;
    this.#turns = context.conversation.turns(context.lease.head.epoch);
    this.#scanModel = new ScanModel(context.services, context.conversation.address.user, context.lease.signal);
    this.#checkpoint = setup.checkpoint;
    this.#uploads = setup.uploads;
    const place = { number: (history.last?.number ?? 0) + 1, parent: history.parent?.number };
    const ledger = { calls: [], events };
    this.turn = { ...place, status: 'running', messageId, replyId, startedAt, messages, lastCall, ledger };
  }

  /** Plans the prompt, reserves its cost and stores the user's message. */
  async start(): Promise<void> {
    const context = this.#context;
    const { services, conversation, lease, model } = context;
    const { turn } = this;
    const isNewMessage = !this.#setup.answered;
    [this.#uploads, this.#pagePictures] = await Promise.all([
      withDigests(context, this.#checkpoint, this.#inputs, { store: true }),
      isNewMessage ? picturesOfShortDocuments(context, this.#inputs) : undefined,
    ]);
    const decision = plan(this.#inputs, { checkpoint: this.#checkpoint, lastCall: turn.lastCall }, services.now());
    turn.ledger.cache = decision.cache;

    const reserving = reserveCall(
      services,
      this.#intentFor(decision.plan, this.#uploads.size > 0 ? EXCERPT_TOKENS : 0),
    );
    try {
      const [reservation, excerpts, texts] = await Promise.all([
        reserving,
        isNewMessage ? excerptsFor(context, this.#inputs, decision.plan.checkpoint) : undefined,
        loadCompactedTexts(context, this.#inputs, decision.plan.checkpoint).catch(() => undefined),
      ]);
      await this.#applyDecision(decision, texts);
      const room = roomAfter(hardRoom(model.profile), decision.plan.load);
      if (excerpts) turn.messages[0]?.blocks.push(...blocksOfExcerpts(context, excerpts, room));
      const planned = this.#layout();
      this.mayBeStored = true;
      const [isStored, contents] = await Promise.all([
        this.#turns.start(this.#toStore(), lease.token),
        loadContents(context, planned, this.#contents),
        conversation.uploads.markSent(attachmentsOf(turn.messages).map(({ uploadId }) => uploadId)),
      ]);
      if (!isStored) throw leaseLost();
      this.#contents = contents;
      if (isNewMessage) turn.ledger.events.push(...restoresOf(planned, contents, this.#inputs));
      this.#nextPlan = planned;
      this.#reservation = reservation;
    } catch (error) {
      await reserving.then(
        (reservation) => reservation.settle(0),
        () => {},
      );
      throw error;
    }
    lease.inBackground(eraseReplaced(context, this.#setup.history, this.#checkpoint, this.#inputs));
    const fields = this.#changedHeadFields;
    // The release writes them if this fails, so the turn goes on.
    if (fields) await lease.update(fields).catch((error) => services.log.error('head_update_failed', error));
  }

  async run(observer: TurnObserver): Promise<void> {
    const { lease } = this.#context;
    const { turn } = this;
    try {
      turn.cutShort = await this.#converse(observer);
      turn.status = 'complete';
    } catch (error) {
      this.#endWith(lease.signal.aborted ? lease.signal.reason : error);
    }
    const batch = await this.#commit();
    await lease.release({ ...this.#changedHeadFields, windowRows: turn.number - oldestNeeded(this.#checkpoint) + 1 });
    observer.ended(turn, this.#uploads);
    await this.#followUp(batch);
  }

  /** Calls the model and serves its tools until it answers, or until a call needs the user's approval. */
  async #converse(observer: TurnObserver): Promise<Cut | undefined> {
    const { turn } = this;
    await this.#serveAnswered(observer);
    for (;;) {
      const round = (turn.messages.length - 1) / 2;
      observer.stepStarted();
      const { parts, finishReason, failure } = await this.#callModel(observer);
      const usedIds = new Set(
        blocksOf(this.#allMessages).flatMap((block) => (block.kind === 'toolUse' ? block.id : [])),
      );
      const blocks = parts.map((part) => blockOfReply(part, usedIds));
      const uses = blocks.filter((block) => block.kind === 'toolUse');

      if (finishReason !== 'tool-calls' || uses.length === 0 || round > TOOL_ROUNDS) {
        // A tool call without a result would be refused on every later turn, so only the words are kept.
        turn.messages.push({ role: 'assistant', blocks: blocks.filter((block) => block.kind === 'text') });
        if (failure) throw failure;
        return finishReason === 'stop' ? undefined : finishReason === 'tool-calls' ? 'other' : finishReason;
      }

      const results = uses.map(({ id, name }) => unfinishedResult(id, this.#toolNamed(name)));
      turn.messages.push({ role: 'assistant', blocks }, { role: 'user', blocks: results });
      uses.forEach(observer.toolCalled);
      if (round === TOOL_ROUNDS) for (const { id } of uses) this.#answer(errorResult(id, say.ANSWER_NOW), observer);
      else await this.#serve(await this.#askForApprovals(uses), observer);

      if (this.#awaitsApproval) {
        const hasReasoning = blocksOf(turn.messages).some(({ kind }) => kind === 'reasoning');
        if (hasReasoning) turn.messages = withCallsAsText(turn.messages);
        return undefined;
      }
      // The commit stores all of this again, so it matters only after a crash.
      this.#context.lease.inBackground(this.#save());
    }
  }

  /** A request that the model refuses is made smaller or plainer, and sent once more. */
  async #callModel(observer: TurnObserver): Promise<Reply> {
    const { turn } = this;
    const reply = await this.#send(observer);
    const refused = reply.failure instanceof ModelError && reply.parts.length === 0 && reply.failure.kind;
    if ((refused !== 'overflow' && refused !== 'invalid') || this.#refusals.has(refused)) return reply;
    this.#refusals.add(refused);
    const eventCount = turn.ledger.events.push({ kind: 'request_refused', reason: refused });

    const checkpoint = this.#checkpoint;
    turn.messages = withCallsAsText(turn.messages, { shrink: refused === 'overflow' });
    await this.#applyDecision(
      plan(this.#inputs, { checkpoint, lastCall: turn.lastCall, refused }, this.#context.services.now()),
    );
    const again = await this.#callModel(observer);
    // If the request without pictures fails too, they were not the cause, so later turns show them again.
    if (
      again.failure &&
      again.parts.length === 0 &&
      refused === 'invalid' &&
      this.#checkpoint.keepFrom === checkpoint.keepFrom
    ) {
      this.#checkpoint = checkpoint;
      turn.ledger.events.length = eventCount;
    }
    return again;
  }

  async #send(observer: TurnObserver): Promise<Reply> {
    const { services, lease, model } = this.#context;
    const { turn } = this;
    const [planned, reservation] = [this.#nextPlan ?? this.#layout(), this.#reservation];
    this.#nextPlan = undefined;
    this.#reservation = undefined;
    this.#contents = await loadContents(this.#context, planned, this.#contents);
    const prompt = render(planned, this.#contents, model.profile);
    const options = { reservation, signal: lease.signal, onText: observer.text, patienceMs: PATIENCE_MS };
    const { reply, calls, settled } = await callModel(services, this.#intentFor(planned), prompt, options);
    lease.inBackground(settled);

    for (const call of calls) {
      const gapSeconds = turn.lastCall && (call.at - turn.lastCall.at) / 1000;
      turn.ledger.calls.push({ ...call, gapSeconds, documents: documentContextOf(planned, this.#inputs) });
      turn.lastCall = {
        at: call.at,
        estimatedTokens: planned.load.tokens,
        // A server that has cut the prompt reports less than it was sent.
        reportedTokens: reply.failure && !call.estimated ? 0 : promptTokensOf(call),
        resendTokens: resendTokensOf(planned, this.#inputs),
      };
    }
    return reply;
  }

  /**
   * What to reserve money for. The part of the prompt that the model has not counted yet is reserved twice over, since
   * rows of figures take twice the tokens of our estimate.
   */
  #intentFor({ load }: Plan, moreTokens = 0): CallIntent {
    const { conversation, model } = this.#context;
    const { lastCall } = this.turn;
    const counted = lastCall?.reportedTokens ? lastCall.estimatedTokens : 0;
    return {
      user: conversation.address.user,
      purpose: 'chat',
      model,
      promptTokens: correctedTokens(load.tokens, lastCall),
      marginTokens: Math.max(0, load.tokens - counted) + moreTokens,
      maxOutputTokens: model.profile.maxOutputTokens,
    };
  }

  /** Marks the calls that must wait for the user, and gives the others. */
  async #askForApprovals(uses: readonly ToolUse[]): Promise<ToolUse[]> {
    const free: ToolUse[] = [];
    for (const use of uses) {
      const mustAsk = await this.#toolNamed(use.name)?.needsApproval(use, this.#callContext);
      this.#context.lease.signal.throwIfAborted();
      if (mustAsk) this.turn.messages = withResult(this.turn.messages, resultAwaitingApproval(use.id));
      else free.push(use);
    }
    return free;
  }

  /** A turn that goes on after the user's answers first runs the calls that were approved. */
  async #serveAnswered(observer: TurnObserver): Promise<void> {
    const calls = toolCallsOf(this.turn.messages).filter(({ use }) => this.#setup.answered?.includes(use.id));
    for (const { result } of calls) if (!result.unfinished) observer.toolAnswered(result);
    const approved = calls.flatMap(({ use, result }) => (result.unfinished ? use : []));
    if (approved.length === 0) return;
    // Their results make the prompt longer than the one that was paid for.
    await this.#reservation?.settle(0);
    this.#reservation = undefined;
    await this.#serve(approved, observer);
  }

  /** Runs the calls one by one. They share the request's room, so the prompt is measured again after each result. */
  async #serve(uses: readonly ToolUse[], observer: TurnObserver): Promise<void> {
    const context = this.#context;
    const { services, lease } = context;
    // A call that changes something is stored before it runs, so that no crash can make later turns forget it.
    const changesSomething = uses.some(({ name }) => this.#toolNamed(name)?.onlyReadsUploads === false);
    // An upload may have become ready, gained OCR text or been deleted while the model was writing, or a library closed.
    [this.#uploads] = await lease.unlessAborted(
      Promise.all([uploadsInReach(context), changesSomething && this.#save()]),
    );

    let planned = this.#layout();
    for (const use of uses) {
      // The turn may have ended while the last result was being stored.
      lease.signal.throwIfAborted();
      const tool = this.#toolNamed(use.name);
      const running = tool?.run(use, this.#toolContext(planned)).catch((error) => {
        services.log.error('tool_failed', error, { tool: use.name });
        return errorOutput(say.TOOL_FAULT);
      });
      // A call that outlasts its turn is left here. Stored later, its result could outlast a deletion too.
      const output = running ? await lease.unlessAborted(running) : errorOutput(say.NO_SUCH_TOOL);
      const { result, uploads } = await storeOutput(context, this.#uploads, use.id, output);
      this.#uploads = uploads;
      this.#answer(result, observer);
      if (result.blocks.some(({ kind }) => kind === 'attachment')) {
        this.#uploads = await withDigests(context, this.#checkpoint, this.#inputs, { store: true });
        this.#moveTo(chooseForms(this.#checkpoint, [this.turn], this.#inputs));
      }
      const tokensBefore = planned.load.tokens;
      planned = this.#layout();
      if (tool) this.turn.ledger.events.push(eventOfCall(use, result, Math.max(0, planned.load.tokens - tokensBefore)));
    }
    this.#nextPlan = planned;
  }

  #answer(result: ToolResult, observer: TurnObserver): void {
    this.turn.messages = withResult(this.turn.messages, result);
    observer.toolAnswered(result);
  }

  #toolNamed(name: string): Tool | undefined {
    return this.#checkpoint.hasDocuments ? this.#setup.tools.find(({ spec }) => spec.name === name) : undefined;
  }

  #toolContext(planned: Plan): ToolContext {
    const { services, conversation, model, queries } = this.#context;
    const { turn } = this;
    return {
      ...this.#callContext,
      shelf: { ...shelfOf(services, conversation, this.#uploads, this.#checkpoint), embedQuery: queries.forRead },
      smallModel: this.#scanModel,
      profile: model.profile,
      room: roomForResult(planned, turn, model.profile),
      pagesRead: pagesShownIn(blocksOf(turn.messages.slice(1))),
    };
  }

  get #callContext(): CallContext {
    const { conversation, lease } = this.#context;
    const { conversationId } = conversation.address;
    return { caller: this.#setup.caller, conversationId, messages: this.#allMessages, signal: lease.signal };
  }

  /**
   * Moves the turn to a decision's checkpoint. If the decision compacts, or the old summary has gone with a deleted file,
   * a summary is written first. A turn that is ended meanwhile keeps its old checkpoint, and leaves the work to the next.
   */
  async #applyDecision(decision: Decision, loaded?: CompactedTexts): Promise<void> {
    const { events, calls } = this.turn.ledger;
    const { compactedFrom: tokensBefore } = decision;
    const { checkpoint } = decision.plan;
    const { compaction, keepFrom, files } = checkpoint;
    const changes = changesOf(this.#checkpoint, decision, this.#inputs);
    const isLost = loaded && (loaded.summary === undefined || loaded.notes === undefined);
    if (!compaction || (tokensBefore === undefined && !isLost)) {
      events.push(...changes);
      return this.#moveTo(checkpoint);
    }

    const gone = this.#past.filter(({ number }) => number < keepFrom);
    const texts = loaded ?? (await loadCompactedTexts(this.#context, this.#inputs, checkpoint));
    const { renewal, ledger } = await renewCompaction(
      this.#context,
      this.#inputs,
      { ...checkpoint, compaction },
      gone,
      texts,
    );
    calls.push(...ledger.calls);
    events.push(...ledger.events);
    if (!renewal) return;
    this.#moveTo(renewal.checkpoint);
    events.push(...changes, ...(texts.summary === undefined ? [{ kind: 'summary_rebuilt' } as const] : []));
    if (tokensBefore === undefined || !renewal.method) return;
    events.push(
      {
        kind: 'compaction',
        method: renewal.method,
        turns: gone.length,
        tokensBefore,
        tokensAfter: this.#layout().load.tokens,
      },
      { kind: 'recovery_note', attachments: files.filter(({ turn }) => turn < keepFrom).length },
    );
  }

  #moveTo(checkpoint: Checkpoint): void {
    freezeNewDigests(this.#context, this.#checkpoint, checkpoint, this.#uploads);
    this.#checkpoint = checkpoint;
  }

  #endWith(reason: unknown): void {
    if (reason !== STOPPED && !(reason instanceof DogearError)) this.#context.services.log.error('turn_failed', reason);
    this.turn.status = reason === STOPPED ? 'stopped' : 'failed';
    this.turn.failure = reason === STOPPED ? undefined : failureOf(reason);
  }

  /** Stores the ended turn, and gives the turns whose notes it has claimed. */
  async #commit(): Promise<Turn[]> {
    const { turn } = this;
    const { history, checkpoint, lastCall: previousCall, remainingMs } = this.#setup;
    const hasShrunk = this.#checkpoint.shrunkBefore !== checkpoint.shrunkBefore;
    turn.ledger.calls.push(...this.#context.queries.calls, ...(await this.#scanModel.calls()));
    turn.ledger = closedLedger(turn, { previousCall, hasShrunk, profile: this.#context.model.profile });
    turn.onlyAppended = turn.ledger.cache === 'warm';
    const mayCapture = turn.status === 'complete' && !this.#awaitsApproval && remainingMs() > CAPTURE_MS;
    const batch = mayCapture ? dueForNotes(this.#context, this.#checkpoint.notes, history.loaded, turn) : [];
    // The claim is committed with the turn, so the next turn cannot capture the same messages while this one does.
    if (batch.length > 0) turn.notesDueAt = this.#context.services.now();
    try {
      // It need not wait for a save that has stalled, since the store refuses one that arrives after the commit.
      await this.#write();
      return batch;
    } catch (error) {
      this.#endWith(error);
      return [];
    }
  }

  /** The metrics, the notes and the check for a deletion come after the reply, so that they do not delay it. */
  async #followUp(batch: readonly Turn[]): Promise<void> {
    const { services, conversation } = this.#context;
    const { turn } = this;
    const { user, conversationId } = conversation.address;
    const ids = { user, conversation: conversationId, turn: turn.number };
    const steps = [
      async () => services.metrics.emit(measureTurn(turn, this.#setup.receivedAt, services.now()), ids),
      async () => batch.length > 0 && captureNotes(this.#context, this.#inputs, this.#checkpoint, batch),
      async () => sweepOwnWrites(this.#context, [turn.number]),
    ];
    for (const step of steps) await step().catch((error) => services.log.error('follow_up_failed', error, ids));
  }

  /** Saves go one after another, so that an earlier one cannot overwrite a later one. */
  #save(): Promise<void> {
    const saved = this.#saving.then(() => this.#write());
    this.#saving = saved.catch(() => {});
    return saved;
  }

  /** Stores the turn as it is now, unless another worker has sealed it or its conversation is deleted. */
  async #write(): Promise<void> {
    if (!(await this.#turns.save(this.#toStore(), this.#context.lease.token))) throw leaseLost();
  }

  #toStore(): TurnToStore {
    return { ...this.turn, saved: saveCheckpoint(this.#setup.history.inherited, this.#checkpoint) };
  }

  #layout(): Plan {
    return layout(this.#checkpoint, this.#inputs);
  }

  /** The title follows the first message through its edits, and is never that of a message that was refused. */
  get #changedHeadFields(): Partial<Head> | undefined {
    const { head } = this.#context.lease;
    const { answered, picked } = this.#setup;
    const { modelId = head.modelId, libraryIds = head.libraryIds } = picked;
    const isFirst = !answered && this.turn.parent === undefined;
    const title = isFirst ? this.#setup.title : (head.title ?? this.#setup.title);
    const isSame = title === head.title && modelId === head.modelId && isDeepStrictEqual(libraryIds, head.libraryIds);
    return isSame ? undefined : { title, modelId, libraryIds };
  }

  get #awaitsApproval(): boolean {
    return toolCallsOf(this.turn.messages).some(({ result }) => awaitsApproval(result));
  }

  get #past(): Turn[] {
    return this.#setup.history.loaded.filter(({ number }) => number >= this.#checkpoint.keepFrom);
  }

  /** Those since the last compaction, the running turn's included. */
  get #allMessages(): Message[] {
    return [...this.#past, this.turn].flatMap(({ messages }) => messages);
  }

  get #inputs(): PromptInputs {
    const { services, model } = this.#context;
    return {
      past: this.#past,
      running: this.turn,
      uploads: this.#uploads,
      libraries: this.#setup.libraries,
      pagePictures: this.#pagePictures,
      profile: model.profile,
      tools: this.#setup.tools,
      settings: services.settings,
    };
  }
}
