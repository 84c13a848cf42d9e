import { useState } from 'react';

const drafts = new Map<string, string>();

/** Unsent text, which is still there after a look at another conversation. */
export function useDraft(conversationId: string) {
  const [text, setText] = useState(drafts.get(conversationId) ?? '');
  function write(next: string): void {
    drafts.set(conversationId, next);
    setText(next);
  }
  return {
    text,
    write,
    /** Puts a refused message back, before whatever was typed since. */
    restore: (refused: string) => write([refused, drafts.get(conversationId)].filter(Boolean).join('\n\n')),
  };
}
