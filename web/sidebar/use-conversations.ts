import { mutate as mutateKey } from 'swr';
import useSWRInfinite, { unstable_serialize } from 'swr/infinite';
import type { ConversationList } from '../../client/index.ts';
import { client } from '../api/client.ts';

export type Conversations = ReturnType<typeof useConversations>;

const keyAfter = (_: number, previous: ConversationList | null) =>
  previous && !previous.nextCursor ? null : { list: 'conversations', cursor: previous?.nextCursor };

export const refreshConversations = () => mutateKey(unstable_serialize(keyAfter));

export function useConversations() {
  const { data, error, mutate, size, setSize } = useSWRInfinite(keyAfter, ({ cursor }) =>
    client.listConversations(cursor),
  );
  const all = data?.flatMap((page) => page.conversations);
  return {
    request: { data: all, error, mutate },
    titleOf: (id: string) => all?.find((conversation) => conversation.id === id)?.title,
    refresh: () => mutate(),
    loadMore: data?.at(-1)?.nextCursor ? () => setSize(size + 1) : undefined,
  };
}
