// Uploads and requests belong to the tab and not to a view, so they go on while the user looks elsewhere.
import type { Conversation, Library } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { conversationLink, currentRoute } from '../route.ts';
import { refreshConversations } from '../sidebar/use-conversations.ts';
import { draftOf, forgetAllDrafts, forgetDraft, isNewConversation, useDrafts } from './drafts.ts';
import { Turns } from './turns.ts';
import { isUnderWay, Uploads } from './uploads.ts';

/** What holds files: a conversation or a library. */
export interface Holder {
  api: Conversation | Library;
  uploads: Uploads;
  /** Brings the files up to date, and a conversation's messages. */
  refresh(): Promise<void>;
}

export interface Session extends Holder {
  api: Conversation;
  turns: Turns;
}

const sessions = new Map<string, Session>();
const libraries = new Map<string, Holder>();
const allHolders = () => [...sessions.values(), ...libraries.values()];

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

function createLibraryHolder(id: string): Holder {
  const api = client.library(id);
  const uploads = new Uploads(api);
  return { api, uploads, refresh: () => uploads.refresh() };
}

export function libraryHolderOf(id: string): Holder {
  const holder = libraries.get(id) ?? createLibraryHolder(id);
  libraries.set(id, holder);
  return holder;
}

/** Leaves nothing of a deleted conversation or library in the tab. */
export function endSession(id: string): void {
  for (const holders of [sessions, libraries]) {
    holders.get(id)?.uploads.abortAll();
    holders.delete(id);
  }
  forgetDraft(id);
}

function endAllSessions(): void {
  for (const { api } of allHolders()) endSession(api.id);
  forgetAllDrafts();
}

// Each tab has drafts of its own, which only that tab can reach.
const deletions = new BroadcastChannel('dogear.deletions');
deletions.onmessage = () => {
  endAllSessions();
  location.reload();
};

/** Leaves nothing that the user wrote in this tab or in any other. */
export function endSessionsInAllTabs(): void {
  endAllSessions();
  deletions.postMessage('all');
}

// A file cannot be kept over a reload as text can, so the browser asks first.
addEventListener('beforeunload', (event) => {
  const transfers = allHolders().flatMap(({ uploads }) => uploads.state.getState().transfers);
  if (transfers.some(isUnderWay)) event.preventDefault();
});
