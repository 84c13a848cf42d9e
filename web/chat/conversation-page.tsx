import { useState } from 'react';
import useSWR, { SWRConfig } from 'swr';
import { client } from '../api/client.ts';
import { conversationLink } from '../route.ts';
import { Loaded } from '../ui/loaded.tsx';
import { ChatView } from './chat-view.tsx';
import { loadConversation, NOTHING_STORED } from './history.ts';

interface Props {
  id: string;
  isNew: boolean;
  /** As the list of conversations has it. */
  title?: string;
  onChange(): void;
}

/** Each visit has a cache of its own, so it never opens on a stale history, and its pictures go when it ends. */
const OWN_CACHE = { provider: () => new Map() };

export function ConversationPage(props: Props) {
  return (
    <SWRConfig value={OWN_CACHE}>
      <Visit {...props} />
    </SWRConfig>
  );
}

function Visit({ id, isNew, title, onChange }: Props) {
  const [api] = useState(() => client.conversation(id));
  const request = useSWR('conversation', () => (isNew ? NOTHING_STORED : loadConversation(api)), {
    revalidateOnFocus: false,
    revalidateOnReconnect: false,
  });

  /** A conversation gets its URL with its first file or message. */
  function onStored(): void {
    if (isNew) location.replace(conversationLink(id));
    onChange();
  }

  return (
    <Loaded request={request}>
      {(stored) => <ChatView api={api} stored={stored} title={title ?? stored.title} onStored={onStored} />}
    </Loaded>
  );
}
