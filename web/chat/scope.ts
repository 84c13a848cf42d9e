import { createContext, use } from 'react';
import type { Upload } from '../../client/index.ts';
import type { Session } from '../session/session.ts';

export type PanelSubject =
  | { kind: 'files' }
  | { kind: 'context' }
  | { kind: 'file'; uploadId: string }
  /** `claim` is what a reply says of the page. The words that the page shares with it are marked. */
  | { kind: 'page'; uploadId: string; page: number; claim?: string };

/** What every part of an open conversation shares. */
export interface Scope {
  session: Session;
  uploads: ReadonlyMap<string, Upload>;
  /** Opens the panel beside the chat. */
  show(subject: PanelSubject): void;
}

export const ScopeContext = createContext<Scope | undefined>(undefined);

export function useScope(): Scope {
  const scope = use(ScopeContext);
  if (!scope) throw new Error('This component belongs inside a conversation.');
  return scope;
}
