import { lazy, Suspense } from 'react';
import { ConversationPage } from './chat/conversation-page.tsx';
import { useRoute } from './route.ts';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useConversations } from './sidebar/use-conversations.ts';
import { LoadFailed, Loading } from './ui/loaded.tsx';

// The chart library is as large as the rest of the page, and only an operator needs it.
const MetricsPage = lazy(() =>
  import('./metrics/metrics-page.tsx').then(
    (module) => ({ default: module.MetricsPage }),
    (error) => ({ default: () => <LoadFailed error={error} onRetry={() => location.reload()} /> }),
  ),
);

export function App() {
  const route = useRoute();
  const conversations = useConversations();
  return (
    <>
      <Sidebar route={route} conversations={conversations} />
      {route.view === 'chat' ? (
        <ConversationPage
          key={route.id}
          id={route.id}
          isNew={route.isNew}
          title={conversations.titleOf(route.id)}
          onChange={conversations.refresh}
        />
      ) : (
        <Suspense fallback={<Loading />}>
          <MetricsPage name={route.dashboard} />
        </Suspense>
      )}
    </>
  );
}
