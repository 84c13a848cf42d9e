import { Paperclip } from 'lucide-react';
import { type KeyboardEvent, useEffect, useState } from 'react';
import { client } from '../api/client.ts';
import { ignoreNotFound } from '../api/failure.ts';
import { formatDate } from '../format.ts';
import { conversationLink, NEW_CONVERSATION } from '../route.ts';
import { endSession } from '../session/session.ts';
import { DeleteButton } from '../ui/delete-button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import type { Conversations } from './use-conversations.ts';

interface Props {
  conversations: Conversations;
  openId?: string;
  onOpen(): void;
}

export function revealOpenConversation(): void {
  document.querySelector('.conversations [aria-current="page"]')?.scrollIntoView({ block: 'nearest' });
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const links = [...event.currentTarget.querySelectorAll('a')];
  const at = links.findIndex((link) => link.parentElement?.contains(document.activeElement));
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}

/** Tab stops at one conversation only, however many there are, and the arrow keys lead to the others. */
export function ConversationList({
  conversations: { request, isSearching, refresh, loadMore },
  openId,
  onOpen,
}: Props) {
  const all = request.data ?? [];
  const openIndex = all.findIndex(({ id }) => id === openId);
  // An index and not an id, so that the next conversation takes the place of one that is deleted.
  const [focusedIndex, setFocusedIndex] = useState<number>();
  const tabStop = Math.min(focusedIndex ?? Math.max(0, openIndex), all.length - 1);
  useEffect(() => {
    setFocusedIndex(undefined);
    if (openIndex >= 0) revealOpenConversation();
  }, [openIndex]);

  async function remove(id: string): Promise<void> {
    await client.conversation(id).delete().catch(ignoreNotFound);
    // The dialog goes with its row. Until then it would keep the focus from the new conversation's box.
    await refresh();
    endSession(id);
    if (id === openId) location.replace(NEW_CONVERSATION);
  }

  return (
    <div className="conversations">
      <Loaded request={request}>
        {(conversations) => (
          <ul onKeyDown={moveFocus}>
            {conversations.length === 0 && (
              <li className="muted none" aria-live="polite">
                {isSearching ? 'No title or file name has these words.' : 'Your conversations will be listed here.'}
              </li>
            )}
            {conversations.map(({ id, title = 'Untitled', updatedAt, files, firstFile, matchingFile }, index) => (
              <li key={id} onFocus={() => setFocusedIndex(index)}>
                <a
                  className="sidebar-link"
                  href={conversationLink(id)}
                  aria-current={id === openId && 'page'}
                  tabIndex={index === tabStop ? 0 : -1}
                  onClick={onOpen}
                >
                  <bdi className="truncated">{title}</bdi>
                  {firstFile && (
                    <span className="row-file">
                      <Paperclip /> <bdi className="truncated">{matchingFile ?? firstFile}</bdi>
                      {files > 1 && <span>+{files - 1}</span>}
                    </span>
                  )}
                  <time dateTime={updatedAt}>{formatDate(updatedAt)}</time>
                </a>
                <DeleteButton name={title} tabIndex={index === tabStop ? 0 : -1} onDelete={() => remove(id)}>
                  Its messages and files are removed for good.
                </DeleteButton>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {loadMore && (
        <button type="button" className="button quiet" onClick={loadMore}>
          Show older
        </button>
      )}
    </div>
  );
}
