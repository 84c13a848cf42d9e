import type { Conversation, Upload } from '../../client/index.ts';
import { ignoreNotFound } from '../api/failure.ts';
import type { Message } from './message.ts';

export interface History {
  title?: string;
  messages: Message[];
  /** Leads to older messages. */
  nextCursor?: string;
}

export interface StoredConversation extends History {
  uploads: Upload[];
}

export const NOTHING_STORED: StoredConversation = { messages: [], uploads: [] };

/** The API's schema leaves a message's parts open, and `Message` spells them out. */
export const loadHistory = (api: Conversation, cursor?: string) => api.messages(cursor) as Promise<History>;

export async function loadConversation(api: Conversation): Promise<StoredConversation> {
  const loaded = await Promise.all([loadHistory(api), api.listUploads()]).catch(ignoreNotFound);
  return loaded ? { ...loaded[0], uploads: loaded[1] } : NOTHING_STORED;
}
