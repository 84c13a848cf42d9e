// A conversation's uploads and requests belong to the tab and not to a view, so they go on while the user looks elsewhere.
import type { Conversation } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { conversationLink, currentRoute } from '../route.ts';
import { refreshConversations } from '../sidebar/use-conversations.ts';
import { draftOf, forgetDraft, isNewConversation, useDrafts } from './drafts.ts';
import { Turns } from './turns.ts';
import { isUnderWay, Uploads } from './uploads.ts';

export interface Session {
  api: Conversation;
  turns: Turns;
  uploads: Uploads;
  /** Brings the messages and the files up to date. */
  refresh(): Promise<void>;
}

const sessions = new Map<string, Session>();

function createSession(id: string): Session {
  const api = client.conversation(id);

  /** A conversation gets its URL with its first file or message, and the next new one draws another id. */
  function onStored(): void {
    if (isNewConversation(id)) {
      const route = currentRoute();
      if (route.view === 'chat' && route.id === id) location.replace(conversationLink(id));
      useDrafts.setState({ newId: crypto.randomUUID() });
    }
    refreshConversations();
  }
  const uploads = new Uploads(api, onStored);
  const turns = new Turns(api, (isStored) => {
    if (isStored) onStored();
    // A turn ends its files' time as drafts, and can add an upload: a very long message is kept as one.
    if (!isNewConversation(id)) uploads.refresh().catch(() => {});
  });

  return {
    api,
    turns,
    uploads,
    async refresh() {
      const mayBeStored = !isNewConversation(id) || draftOf(id).unconfirmed;
      if (mayBeStored) await Promise.all([turns.refresh(), uploads.refresh()]);
    },
  };
}

export function sessionOf(id: string): Session {
  const session = sessions.get(id) ?? createSession(id);
  sessions.set(id, session);
  return session;
}

/** Leaves nothing of a deleted conversation in the tab. */
export function endSession(id: string): void {
  sessions.get(id)?.uploads.abortAll();
  sessions.delete(id);
  forgetDraft(id);
}

// A file cannot be kept over a reload as text can, so the browser asks first.
addEventListener('beforeunload', (event) => {
  const transfers = [...sessions.values()].flatMap(({ uploads }) => uploads.state.getState().transfers);
  if (transfers.some(isUnderWay)) event.preventDefault();
});
