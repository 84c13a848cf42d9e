import { createContext, use } from 'react';
import type { Upload } from '../../client/index.ts';
import type { Holder, Session } from '../session/session.ts';

export type PanelSubject =
  | { kind: 'files' }
  | { kind: 'context' }
  | { kind: 'file'; uploadId: string }
  /** `claim` is what a reply says of the page. The words that the page shares with it are marked. */
  | { kind: 'page'; uploadId: string; page: number; claim?: string };

/** `libraryId` is set on a file that a conversation reads from a library. */
export type FileInReach = Upload & { libraryId?: string };

/** What the views of files share, in a conversation or a library. */
export interface FileScope {
  holder: Holder;
  /** The holder's own files, and those of a conversation's libraries. */
  uploads: ReadonlyMap<string, FileInReach>;
  /** The holder is a library that someone else owns. */
  isReadOnly?: boolean;
  session?: Session;
  /** Opens the panel. */
  show(subject: PanelSubject): void;
}

export const ScopeContext = createContext<FileScope | undefined>(undefined);

export function useFileScope(): FileScope {
  const scope = use(ScopeContext);
  if (!scope) throw new Error('This component belongs inside a conversation or a library.');
  return scope;
}

/** What every part of an open conversation shares. */
export function useScope(): FileScope & { session: Session } {
  const { session, ...scope } = useFileScope();
  if (!session) throw new Error('This component belongs inside a conversation.');
  return { ...scope, session };
}
