import { Chat, useChat } from '@ai-sdk/react';
import { DefaultChatTransport } from 'ai';
import { useState } from 'react';
import useSWR from 'swr';
import type { Conversation } from '../../client/index.ts';
import { ignoreNotFound, messageOf } from '../api/failure.ts';
import { freshToken } from '../api/local.ts';
import { type History, loadHistory } from './history.ts';
import { type FileHandle, filePart, isUnfinished, type Message } from './message.ts';

const RENDER_EVERY_MS = 50;
const POLL_MS = 1000;

const transport = new DefaultChatTransport<Message>({
  headers: async () => ({ authorization: `Bearer ${await freshToken()}` }),
  // The server holds the history.
  prepareSendMessagesRequest: ({ id, messages, trigger, messageId }) => ({
    body: { id, trigger, messageId, messages: messages.slice(-1) },
  }),
});

export type Turns = ReturnType<typeof useTurns>;

/** A conversation's messages, and all that can be done to them. */
export function useTurns(api: Conversation, history: History) {
  const [chat] = useState(() => new Chat({ id: api.id, messages: history.messages, transport }));
  const { messages, setMessages, status } = useChat({ chat, experimental_throttle: RENDER_EVERY_MS });
  const [cursor, setCursor] = useState(history.nextCursor);
  const [refusal, setRefusal] = useState<string>();

  const isConnected = status === 'submitted' || status === 'streaming';
  const unfinished = messages.slice(-1).find(isUnfinished);
  const update = (id: string, change: (message: Message) => Message) =>
    setMessages((all) => all.map((message) => (message.id === id ? change(message) : message)));

  // A turn goes on after a reload or a lost connection, so the page asks until it has ended.
  const { error: outage } = useSWR(
    !isConnected && unfinished && ['reply', unfinished.id],
    async ([, id]) => {
      const stored = (await loadHistory(api).catch(ignoreNotFound))?.messages.find((message) => message.id === id);
      update(id, (shown) => {
        if (!stored) return { ...shown, metadata: { status: 'interrupted' } };
        return isUnfinished(stored) ? shown : stored;
      });
    },
    { refreshInterval: POLL_MS, dedupingInterval: 0, errorRetryInterval: POLL_MS },
  );

  /** Tells whether the server took the turn. A refusal changes nothing there, so it is undone here too. */
  async function attempt(turn: () => Promise<void>): Promise<boolean> {
    const before = chat.messages;
    setRefusal(undefined);
    await turn();
    if (chat.lastMessage?.role === 'assistant') return true;
    setRefusal(messageOf(chat.error ?? 'The connection ended before the reply began.'));
    setMessages(before);
    return false;
  }

  return {
    messages,
    isBusy: isConnected || Boolean(unfinished),
    problem: outage ? messageOf(outage) : refusal,
    /** With `messageId`, an edit of that message. */
    send: (text: string, files: FileHandle[], messageId?: string) =>
      attempt(() => chat.sendMessage({ files: files.map(filePart), ...(text && { text }), messageId })),
    regenerate: (messageId: string) => attempt(() => chat.regenerate({ messageId })),
    // `useChat`'s own stop would only disconnect. This way the stream runs to its end, and shows just what is stored.
    stop: () => api.stop().catch(ignoreNotFound),
    async rate(messageId: string, feedback: 1 | -1) {
      await api.rate(messageId, feedback);
      update(messageId, (reply) => ({ ...reply, metadata: reply.metadata && { ...reply.metadata, feedback } }));
    },
    hasOlder: cursor !== undefined,
    async loadOlder() {
      const older = await loadHistory(api, cursor);
      setMessages((all) => [...older.messages, ...all]);
      setCursor(older.nextCursor);
    },
  };
}
