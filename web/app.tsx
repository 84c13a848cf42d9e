import { lazy, Suspense } from 'react';
import { ConversationPage } from './chat/conversation-page.tsx';
import { focusMessageBox } from './chat/message-box.tsx';
import { LibraryList } from './libraries/library-list.tsx';
import { LibraryPage } from './libraries/library-page.tsx';
import { MyDataPage } from './my-data/my-data-page.tsx';
import { type Route, useRoute } from './route.ts';
import { UnseenFailure } from './session/unseen-failure.tsx';
import { Sidebar } from './sidebar/sidebar.tsx';
import { type Conversations, useConversations } from './sidebar/use-conversations.ts';
import { LoadFailed, Loading } from './ui/loaded.tsx';
import { OwnCache } from './ui/own-cache.tsx';
import { Screen } from './ui/top-bar.tsx';

// The chart library is as large as the rest of the page, and only an operator needs it.
const MetricsPage = lazy(() =>
  import('./metrics/metrics-page.tsx').then(
    (module) => ({ default: module.MetricsPage }),
    (error) => ({
      default: () => (
        <Screen title="Metrics">
          <LoadFailed error={error} onRetry={() => location.reload()} />
        </Screen>
      ),
    }),
  ),
);

export function App() {
  const route = useRoute();
  const conversations = useConversations();
  return (
    <>
      {route.view === 'chat' && (
        <button type="button" className="button skip" onClick={focusMessageBox}>
          Skip to the message box
        </button>
      )}
      <Sidebar route={route} conversations={conversations} />
      <View route={route} conversations={conversations} />
      <UnseenFailure openId={'id' in route ? route.id : undefined} />
    </>
  );
}

function View({ route, conversations: { titleOf, refresh } }: { route: Route; conversations: Conversations }) {
  switch (route.view) {
    case 'chat':
      return <ConversationPage key={route.id} id={route.id} title={titleOf(route.id)} onRenamed={refresh} />;
    case 'libraries':
      return <OwnCache key={route.id}>{route.id ? <LibraryPage id={route.id} /> : <LibraryList />}</OwnCache>;
    case 'data':
      return <MyDataPage onDeleted={refresh} />;
    case 'metrics':
      return (
        <Suspense
          fallback={
            <Screen title="Metrics">
              <Loading />
            </Screen>
          }
        >
          <MetricsPage name={route.dashboard} />
        </Suspense>
      );
  }
}
