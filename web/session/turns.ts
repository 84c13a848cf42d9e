// A conversation's messages, and all that can be done to them. A request can be refused, never arrive, or arrive and
// lose its answer, so after any doubt the page asks the server what it has.
import { Chat } from '@ai-sdk/react';
import type { ChatRequestOptions } from 'ai';
import { createStore } from 'zustand';
import type { Conversation } from '../../client/index.ts';
import { codeOf, ignoreNotFound, isRefusal, messageOf } from '../api/failure.ts';
import { awaitsApproval, type FileHandle, isUnfinished, type Message, textOf, userParts } from '../chat/message.ts';
import {
  changeDraft,
  changeEdit,
  draftOf,
  isNewConversation,
  joinTexts,
  withMessageReturned,
  withoutStart,
} from './drafts.ts';
import { createTransport } from './transport.ts';

const STOP_AGAIN_MS = 200;
/** How long a stop waits for its request to arrive, before the page hangs up on that request. */
const STOP_GIVES_UP_MS = 15_000;
/** How long a failed request waits to hear whether it arrived, before the user is told that it failed. */
const CHECK_MS = 1500;

const CHANGED_ELSEWHERE = 'This conversation went on in another tab. It is up to date now, and nothing was changed.';
const LIBRARY_GONE = 'A library that you picked was deleted or is no longer shared. Pick again, and send.';

interface History {
  title?: string;
  model?: string;
  libraries?: string[];
  messages: Message[];
  nextCursor?: string;
}

export interface TurnsState extends Omit<History, 'messages'> {
  /** The server does not have this conversation. */
  isGone?: boolean;
  /** A request is on its way, or its reply is streaming. */
  isSending?: boolean;
  isStopping?: boolean;
  /** The message whose edit is on its way. */
  sendingEdit?: string;
  /** The last reply's stream broke off. */
  hasLostReply?: boolean;
  /** Why the last request failed. */
  problem?: string;
  /** Why the last refresh failed. */
  outage?: string;
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const indexOf = (messages: Message[], id?: string) => messages.findIndex((message) => message.id === id);

/** The page can know more of a reply than is stored: its words so far, or the first of several approvals. */
function newerOf(stored: Message, shown?: Message): Message {
  if (shown?.id !== stored.id) return stored;
  const isUnsaved = isUnfinished(stored) || stored.metadata?.status === 'interrupted';
  const keepsParts = awaitsApproval(shown) ? awaitsApproval(stored) : isUnsaved;
  return keepsParts ? { ...stored, parts: shown.parts } : stored;
}

export class Turns {
  readonly chat: Chat<Message>;
  readonly state = createStore<TurnsState>(() => ({}));
  readonly #api: Conversation;
  readonly #onChange: (isStored: boolean) => void;
  /** The answer to a refresh is dropped if the page has come to show something newer in the meantime. */
  readonly #versions = { begun: 0, shown: 0 };
  #onStart = () => {};
  #stopping?: Promise<void>;
  #isSendWaiting = false;

  /** `onChange` is called when the conversation's files or its place in the list may have changed. */
  constructor(api: Conversation, onChange: (isStored: boolean) => void) {
    this.#api = api;
    this.#onChange = onChange;
    this.chat = new Chat({ id: api.id, transport: createTransport(() => this.#onStart()) });
  }

  get #isBusy(): boolean {
    return Boolean(this.state.getState().isSending) || this.chat.messages.slice(-1).some(isUnfinished);
  }

  /** Sends what is in the box. Right after a stop, it first waits for the stopped reply to end. */
  async send(files: FileHandle[]): Promise<void> {
    const { id: conversationId } = this.#api;
    const text = draftOf(conversationId).text?.trim() ?? '';
    if (this.#isSendWaiting) return;
    this.#isSendWaiting = true;
    if (this.#stopping) await this.#stopping;
    this.#isSendWaiting = false;
    if (this.#isBusy) return;

    const { text: box, unconfirmed: earlier } = draftOf(conversationId);
    const uploadIds = files.map(({ uploadId }) => uploadId);
    // The server takes a message that comes again under the same id only once.
    const isRepeat = earlier?.text === text && earlier.uploadIds.join() === uploadIds.join();
    const id = isRepeat ? earlier.id : crypto.randomUUID();
    changeDraft(conversationId, { text: withoutStart(box, text), unconfirmed: { id, text, uploadIds } });
    const message = { id, parts: userParts(text, files) };
    const wasTaken = await this.#request(
      id,
      (options) => this.chat.sendMessage(message, options),
      () => this.#confirm(),
    );
    if (wasTaken) return;
    changeDraft(conversationId, withMessageReturned(draftOf(conversationId)));
    if (!isRepeat && isRefusal(this.chat.error)) changeDraft(conversationId, { unconfirmed: undefined });
  }

  /** Sends what is in a message's editor, in the place of that message and all that follows. */
  async sendEdit(messageId: string, files: FileHandle[]): Promise<void> {
    if (this.#isBusy) return;
    const parts = userParts(draftOf(this.#api.id).edits?.[messageId]?.trim() ?? '', files);
    this.state.setState({ sendingEdit: messageId });
    await this.#request(
      messageId,
      (options) => this.chat.sendMessage({ parts, messageId }, options),
      () => changeEdit(this.#api.id, messageId),
    );
  }

  /** Writes the last reply anew. One that has lost its connection is stopped first. */
  async regenerate(): Promise<void> {
    if (this.#isBusy) await this.stop();
    const [question, reply] = this.chat.messages.slice(-2);
    if (this.#isBusy || !question || !reply) return;
    await this.#request(question.id, (options) => this.chat.regenerate({ messageId: reply.id, ...options }));
  }

  /** The reply goes on once each of its requests has an answer. If the answers fail to arrive, it asks again. */
  async answerApproval(id: string, approved: boolean): Promise<void> {
    if (this.#isBusy) return;
    const before = this.chat.messages;
    await this.chat.addToolApprovalResponse({ id, approved });
    const reply = this.chat.lastMessage;
    if (!reply || awaitsApproval(reply) || this.#isBusy) return;
    this.#changeMetadata(reply.id, { status: 'running' });
    await this.#request(undefined, (options) => this.chat.sendMessage(undefined, options), undefined, before);
  }

  /** `useChat`'s own stop would only disconnect. This way the stream runs to its end, and shows just what is stored. */
  stop(): Promise<void> {
    this.#stopping ??= this.#stop().finally(() => {
      this.#stopping = undefined;
    });
    return this.#stopping;
  }

  /** Without a value, it takes the rating back. */
  async rate(messageId: string, feedback?: 1 | -1): Promise<void> {
    await this.#api.rate(messageId, feedback ?? null);
    this.#changeMetadata(messageId, { feedback });
  }

  /** Without a title, it is that of the first message again. */
  async rename(title?: string): Promise<void> {
    await this.#api.rename(title ?? null);
    this.state.setState({ title });
    await this.refresh();
  }

  async loadOlder(): Promise<void> {
    const { nextCursor: cursor } = this.state.getState();
    const { messages, nextCursor } = await this.#load(cursor);
    if (cursor !== this.state.getState().nextCursor) return;
    this.chat.messages = [...messages, ...this.chat.messages];
    this.state.setState({ nextCursor });
  }

  /** Shows what the server has, unless a reply is streaming. */
  async refresh(): Promise<void> {
    if (!this.state.getState().isSending) await this.#refresh();
  }

  /** The API's schema leaves a message's parts open, and `Message` spells them out. */
  #load(cursor?: string): Promise<History> {
    return this.#api.messages(cursor) as Promise<History>;
  }

  async #refresh(): Promise<void> {
    const version = ++this.#versions.begun;
    const wasNew = isNewConversation(this.#api.id);
    try {
      const history = await this.#load().catch(ignoreNotFound);
      if (version < this.#versions.shown) return;
      this.#versions.shown = version;
      this.state.setState({ isGone: !history && !wasNew, outage: undefined });
      if (history) this.#show(history);
    } catch (error) {
      if (version > this.#versions.shown) this.state.setState({ outage: messageOf(error) });
      throw error;
    }
  }

  #show({ messages: stored, title, model, libraries, nextCursor }: History): void {
    const shown = this.chat.messages;
    const older = shown.slice(0, Math.max(0, indexOf(shown, stored[0]?.id)));
    this.chat.messages = [...older, ...stored.map((message) => newerOf(message, shown.at(-1)))];
    this.state.setState({ title, model, libraries, ...(older.length === 0 && { nextCursor }) });

    if (indexOf(stored, draftOf(this.#api.id).unconfirmed?.id) >= 0) this.#confirm();
    this.#rescueEdits(shown);
    if (stored.at(-1)?.id !== shown.at(-1)?.id) this.#onChange(stored.length > 0);
  }

  /** The server has the unconfirmed message, so it leaves the box if it had gone back there. */
  #confirm(): void {
    const { text, unconfirmed } = draftOf(this.#api.id);
    if (unconfirmed?.returnedAt) {
      changeDraft(this.#api.id, { text: withoutStart(text, unconfirmed.text), unseenFailure: undefined });
      this.state.setState({ problem: undefined });
    }
    changeDraft(this.#api.id, { unconfirmed: undefined });
  }

  /** An edit whose message has been replaced has no editor any more, so its text moves to the box. */
  #rescueEdits(before: Message[]): void {
    const { id } = this.#api;
    for (const [messageId, edited] of Object.entries(draftOf(id).edits ?? {})) {
      const original = before[indexOf(before, messageId)];
      const mayBeOlder = !original && this.state.getState().nextCursor;
      if (mayBeOlder || indexOf(this.chat.messages, messageId) >= 0) continue;
      changeEdit(id, messageId);
      if (!original || edited !== textOf(original)) changeDraft(id, { text: joinTexts(edited, draftOf(id).text) });
    }
  }

  /** Tells whether the server took the request, which asks for a new reply to `messageId` or goes on with the last. */
  async #request(
    messageId: string | undefined,
    post: (options: ChatRequestOptions) => Promise<void>,
    onTaken = () => {},
    before = this.chat.messages,
  ): Promise<boolean> {
    const { chat, state } = this;
    const { id } = this.#api;
    const { model, libraries } = draftOf(id);
    let wasTaken = false;
    this.#onStart = () => {
      wasTaken = true;
      onTaken();
      this.#rescueEdits(before);
      if (model) state.setState({ model });
      if (model === draftOf(id).model) changeDraft(id, { model: undefined });
      if (libraries) state.setState({ libraries });
      if (libraries === draftOf(id).libraries) changeDraft(id, { libraries: undefined });
      this.#onChange(true);
    };
    this.#outdateRefreshes();
    state.setState({ isSending: true, hasLostReply: false, problem: undefined, outage: undefined });
    const lastMessageId = before.findLast(({ role }) => role === 'user')?.id ?? null;
    await post({ body: { lastMessageId, model, libraries } });

    if (wasTaken) state.setState({ hasLostReply: chat.messages.slice(-1).some(isUnfinished) });
    else {
      const { error = 'The connection ended before the reply began.' } = chat;
      chat.messages = before;
      await Promise.race([this.#refresh().catch(() => {}), sleep(CHECK_MS)]);
      const [question, reply] = chat.messages.slice(-2);
      const hasNewReply = messageId
        ? question?.id === messageId && indexOf(before, reply?.id) < 0
        : reply && !awaitsApproval(reply);
      // A new reply after a refusal is another tab's.
      if (hasNewReply && !isRefusal(error)) this.#onStart();
      else this.#report(error);
    }
    state.setState({ isSending: false, sendingEdit: undefined });
    this.#onChange(wasTaken);
    return wasTaken;
  }

  #report(error: unknown): void {
    this.state.setState({ problem: codeOf(error) === 'conversation_changed' ? CHANGED_ELSEWHERE : messageOf(error) });
    changeDraft(this.#api.id, { unseenFailure: 'message' });
    // The application may have withdrawn the model since it was picked.
    if (codeOf(error) === 'bad_request') changeDraft(this.#api.id, { model: undefined });
    if (codeOf(error) === 'not_found' && draftOf(this.#api.id).libraries) {
      this.state.setState({ problem: LIBRARY_GONE });
      changeDraft(this.#api.id, { libraries: undefined });
    }
  }

  async #stop(): Promise<void> {
    const { state } = this;
    const giveUpAt = Date.now() + STOP_GIVES_UP_MS;
    state.setState({ isStopping: true, problem: undefined });
    try {
      // A stop that overtakes its request finds nothing to end, so it is repeated.
      while (this.#isBusy && Date.now() < giveUpAt) {
        await this.#api.stop().catch(ignoreNotFound);
        await this.refresh();
        if (this.#isBusy) await sleep(STOP_AGAIN_MS);
      }
    } catch (error) {
      state.setState({ problem: messageOf(error) });
    }
    await this.chat.stop();
    state.setState({ isStopping: false });
  }

  #outdateRefreshes(): void {
    this.#versions.shown = ++this.#versions.begun;
  }

  #changeMetadata(id: string, fields: Partial<Message['metadata']>): void {
    this.#outdateRefreshes();
    this.chat.messages = this.chat.messages.map((message) =>
      message.id === id ? { ...message, metadata: { status: 'complete', ...message.metadata, ...fields } } : message,
    );
  }
}
