import useSWRInfinite from 'swr/infinite';
import type { ConversationList } from '../../client/index.ts';
import { client } from '../api/client.ts';

export type Conversations = ReturnType<typeof useConversations>;

const keyAfter = (_: number, previous: ConversationList | null) =>
  previous && !previous.nextCursor ? null : { list: 'conversations', cursor: previous?.nextCursor };

export function useConversations() {
  const { data, error, mutate, size, setSize } = useSWRInfinite(keyAfter, ({ cursor }) =>
    client.listConversations(cursor),
  );
  return {
    request: { data: data?.flatMap((page) => page.conversations), error, mutate },
    refresh: () => mutate(),
    loadMore: data?.at(-1)?.nextCursor ? () => setSize(size + 1) : undefined,
  };
}
