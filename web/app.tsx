import { lazy, Suspense } from 'react';
import { ConversationPage } from './chat/conversation-page.tsx';
import { focusMessageBox } from './chat/message-box.tsx';
import { useRoute } from './route.ts';
import { UnseenFailure } from './session/unseen-failure.tsx';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useConversations } from './sidebar/use-conversations.ts';
import { LoadFailed, Loading } from './ui/loaded.tsx';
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
  const openId = route.view === 'chat' ? route.id : undefined;
  return (
    <>
      {openId && (
        <button type="button" className="button skip" onClick={focusMessageBox}>
          Skip to the message box
        </button>
      )}
      <Sidebar openId={openId} conversations={conversations} />
      {route.view === 'chat' ? (
        <ConversationPage key={route.id} id={route.id} title={conversations.titleOf(route.id)} />
      ) : (
        <Suspense
          fallback={
            <Screen title="Metrics">
              <Loading />
            </Screen>
          }
        >
          <MetricsPage name={route.dashboard} />
        </Suspense>
      )}
      <UnseenFailure openId={openId} />
    </>
  );
}
