import { createContext, use } from 'react';
import type { Conversation, Upload } from '../../client/index.ts';

export type PanelSubject =
  | { kind: 'files' }
  | { kind: 'context' }
  | { kind: 'file'; uploadId: string }
  | { kind: 'page'; uploadId: string; page: number };

/** What every part of an open conversation shares. */
export interface Scope {
  api: Conversation;
  uploads: ReadonlyMap<string, Upload>;
  deleteUpload(uploadId: string): Promise<void>;
  /** Opens the panel beside the chat. */
  show(subject: PanelSubject): void;
}

export const ScopeContext = createContext<Scope | undefined>(undefined);

export function useScope(): Scope {
  const scope = use(ScopeContext);
  if (!scope) throw new Error('This component belongs inside a conversation.');
  return scope;
}
