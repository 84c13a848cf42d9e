import { useEffect, useState } from 'react';
import { mutate as mutateKey } from 'swr';
import useSWRInfinite, { unstable_serialize } from 'swr/infinite';
import type { ConversationList } from '../../client/index.ts';
import { client } from '../api/client.ts';

export type Conversations = ReturnType<typeof useConversations>;

/** A search reads the files of every conversation, so it waits for a pause in the typing. */
const SEARCH_AFTER_MS = 250;

const keysOf = (search?: string) => (_: number, previous: ConversationList | null) =>
  search === '' || (previous && !previous.nextCursor)
    ? null
    : { list: 'conversations', search, cursor: previous?.nextCursor };

export const refreshConversations = () => mutateKey(unstable_serialize(keysOf()));

/** Without a search it lists all, and with an empty one it asks nothing. */
function useList(search?: string) {
  const { data, error, mutate, size, setSize } = useSWRInfinite(
    keysOf(search),
    (key) => client.listConversations(key.cursor, { search: key.search }),
    { revalidateOnMount: true },
  );
  return {
    request: { data: data?.flatMap((page) => page.conversations), error, mutate },
    loadMore: data?.at(-1)?.nextCursor ? () => setSize(size + 1) : undefined,
  };
}

export function useConversations() {
  const [search, setSearch] = useState('');
  const [words, setWords] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setWords(search.trim()), SEARCH_AFTER_MS);
    return () => clearTimeout(timer);
  }, [search]);
  const [all, found] = [useList(), useList(words)];
  return {
    ...(words ? found : all),
    search,
    setSearch,
    isSearching: words !== '',
    titleOf: (id: string) => all.request.data?.find((conversation) => conversation.id === id)?.title,
    refresh: () => Promise.all([all.request.mutate(), words && found.request.mutate()]),
  };
}
