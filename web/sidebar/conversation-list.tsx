import { client } from '../api/client.ts';
import { ignoreNotFound } from '../api/failure.ts';
import { conversationLink, NEW_CONVERSATION } from '../route.ts';
import { DeleteButton } from '../ui/delete-button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import type { Conversations } from './use-conversations.ts';

const dateFormat = new Intl.DateTimeFormat('en', {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
});

interface Props {
  conversations: Conversations;
  openId?: string;
  onOpen(): void;
}

export function ConversationList({ conversations: { request, refresh, loadMore }, openId, onOpen }: Props) {
  async function remove(id: string): Promise<void> {
    await client.conversation(id).delete().catch(ignoreNotFound);
    if (id === openId) location.replace(NEW_CONVERSATION);
    await refresh();
  }

  return (
    <div className="conversations">
      <Loaded request={request}>
        {(conversations) => (
          <ul>
            {conversations.length === 0 && <li className="muted none">Your conversations will be listed here.</li>}
            {conversations.map(({ id, title = 'Untitled', updatedAt }) => (
              <li key={id}>
                <a
                  className="sidebar-link"
                  href={conversationLink(id)}
                  aria-current={id === openId && 'page'}
                  onClick={onOpen}
                >
                  <bdi className="truncated">{title}</bdi>
                  <time dateTime={updatedAt}>{dateFormat.format(new Date(updatedAt))}</time>
                </a>
                <DeleteButton name={title} onDelete={() => remove(id)}>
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
