import { useChat } from '@ai-sdk/react';
import { useStore } from 'zustand';
import { useDraft } from '../session/drafts.ts';
import type { Session } from '../session/session.ts';
import { useRefresh } from '../ui/use-refresh.ts';
import { isUnfinished } from './message.ts';

const RENDER_EVERY_MS = 50;
const POLL_MS = 1000;
/** A request that is waiting for a file to be parsed can become a turn this long after the page has lost it. */
const MAY_STILL_ARRIVE_MS = 180_000;

export type TurnsView = ReturnType<typeof useTurns>;

/** The messages as they are now. A turn goes on after a reload or a lost connection, so this asks until it has ended. */
export function useTurns({ api, turns, refresh }: Session) {
  const { messages } = useChat({ chat: turns.chat, experimental_throttle: RENDER_EVERY_MS });
  const state = useStore(turns.state);
  const returnedAt = useDraft(api.id, ({ unconfirmed }) => unconfirmed?.returnedAt) ?? 0;
  const isRunning = messages.slice(-1).some(isUnfinished);
  const expectsNews = !state.isSending && (isRunning || Date.now() - returnedAt < MAY_STILL_ARRIVE_MS);
  useRefresh(refresh, expectsNews ? POLL_MS : undefined);
  return { ...state, messages, isBusy: Boolean(state.isSending) || isRunning };
}
