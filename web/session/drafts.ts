// What the user has written and the server does not have yet. It is kept in the tab's sessionStorage, so it survives a
// reload, two tabs cannot overwrite each other, and nothing stays behind once the tab is closed.
import { create } from 'zustand';

export interface Draft {
  /** What is in the message box. */
  text?: string;
  /** The text of each open editor, by its message's id. */
  edits?: Record<string, string>;
  /** The model that was picked for the next message. */
  model?: string;
  /** The libraries that were picked for the next message. */
  libraries?: string[];
  /** A message that was sent, until the server is known to have it. */
  unconfirmed?: Unconfirmed;
  /** What failed here while the user was looking at something else. */
  unseenFailure?: 'message' | 'file' | 'libraryFile';
}

export interface Unconfirmed {
  id: string;
  text: string;
  uploadIds: string[];
  /** When its text went back into the box. The server may still turn out to have it. */
  returnedAt?: number;
}

interface Drafts {
  /** The id that the new conversation will have once the server has something of it. */
  newId: string;
  byId: Record<string, Draft | undefined>;
}

const STORAGE_KEY = 'dogear.drafts';
const EMPTY: Draft = {};

export const joinTexts = (...texts: (string | undefined)[]) => texts.filter(Boolean).join('\n\n');

/** The box without a text that it starts with. What was typed after that text stays. */
export function withoutStart(box = '', text: string): string {
  const rest = box.trimStart();
  return rest.startsWith(text) ? rest.slice(text.length).trimStart() : box;
}

/** Puts an unconfirmed message back into the box, before whatever was typed since. */
export function withMessageReturned(draft: Draft): Draft {
  const { unconfirmed, text } = draft;
  if (!unconfirmed || unconfirmed.returnedAt) return draft;
  return { ...draft, text: joinTexts(unconfirmed.text, text), unconfirmed: { ...unconfirmed, returnedAt: Date.now() } };
}

function loadDrafts(): Drafts {
  const newId = crypto.randomUUID();
  try {
    const stored: Drafts = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '');
    // The reload has cut off whatever was being sent.
    const entries = Object.entries(stored.byId).map(([id, draft = EMPTY]) => [id, withMessageReturned(draft)] as const);
    const byId = Object.fromEntries(entries);
    const { [stored.newId]: newDraft, ...others } = byId;
    // A duplicated tab starts with a copy of the storage, and must not begin the same conversation as its original.
    return newDraft?.unconfirmed ? { ...stored, byId } : { newId, byId: { ...others, [newId]: newDraft } };
  } catch {
    return { newId, byId: {} };
  }
}

export const useDrafts = create<Drafts>(loadDrafts);

useDrafts.subscribe((drafts) => {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  } catch {
    // The storage is full or turned off. The drafts then last until a reload.
  }
});

export const draftOf = (id: string): Draft => useDrafts.getState().byId[id] ?? EMPTY;
export const useDraft = <Value>(id: string, pick: (draft: Draft) => Value): Value =>
  useDrafts(({ byId }) => pick(byId[id] ?? EMPTY));

export function changeDraft(id: string, fields: Draft): void {
  useDrafts.setState(({ byId }) => ({ byId: { ...byId, [id]: { ...byId[id], ...fields } } }));
}

/** Without a text, it closes the editor. */
export function changeEdit(id: string, messageId: string, text?: string): void {
  const { [messageId]: _, ...others } = draftOf(id).edits ?? {};
  changeDraft(id, { edits: text === undefined ? others : { ...others, [messageId]: text } });
}

export function forgetDraft(id: string): void {
  useDrafts.setState(({ byId }) => ({ byId: { ...byId, [id]: undefined } }));
}

export function forgetAllDrafts(): void {
  useDrafts.setState({ newId: crypto.randomUUID(), byId: {} });
}

export const isNewConversation = (id: string): boolean => useDrafts.getState().newId === id;
