import { useState } from 'react';
import useSWR from 'swr';
import { useStore } from 'zustand';
import { NEW_CONVERSATION } from '../route.ts';
import { changeDraft, draftOf, joinTexts, useDraft, useDrafts } from '../session/drafts.ts';
import { endSession, sessionOf } from '../session/session.ts';
import { LoadFailed, Loading } from '../ui/loaded.tsx';
import { OwnCache } from '../ui/own-cache.tsx';
import { Screen } from '../ui/top-bar.tsx';
import { ChatView } from './chat-view.tsx';

interface Props {
  id: string;
  /** As the list of conversations has it. */
  title?: string;
  onRenamed(): Promise<unknown>;
}

export function ConversationPage(props: Props) {
  return (
    <OwnCache>
      <Visit {...props} />
    </OwnCache>
  );
}

function Visit({ id, title, onRenamed }: Props) {
  const [session] = useState(() => sessionOf(id));
  const isGone = useStore(session.turns.state, (state) => state.isGone);
  const { data, error, mutate } = useSWR('conversation', () => session.refresh().then(() => 'loaded'), {
    revalidateOnFocus: false,
    revalidateOnReconnect: false,
  });

  if (data) return isGone ? <Gone id={id} /> : <ChatView session={session} title={title} onRenamed={onRenamed} />;
  return (
    <Screen title={title ?? 'Conversation'}>
      {error ? <LoadFailed error={error} onRetry={mutate} /> : <Loading />}
    </Screen>
  );
}

function Gone({ id }: { id: string }) {
  const unsent = useDraft(id, ({ text, edits = {} }) => joinTexts(...Object.values(edits), text));
  function moveDraft(): void {
    const { newId } = useDrafts.getState();
    changeDraft(newId, { text: joinTexts(draftOf(newId).text, unsent) });
    endSession(id);
  }
  return (
    <Screen title="Conversation not found">
      <section className="welcome">
        <h2>This conversation is gone</h2>
        <p className="muted">It was deleted or has expired, or this is not its address.</p>
        <a className="button" href={NEW_CONVERSATION} onClick={moveDraft}>
          {unsent ? 'Start a new one with my unsent text' : 'Start a new one'}
        </a>
      </section>
    </Screen>
  );
}
