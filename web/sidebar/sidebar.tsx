import './sidebar.css';
import { ChartLine, SquarePen } from 'lucide-react';
import { useRef } from 'react';
import { metricsLink, NEW_CONVERSATION, type Route } from '../route.ts';
import { SIDEBAR_ID } from '../ui/top-bar.tsx';
import { ConversationList } from './conversation-list.tsx';
import type { Conversations } from './use-conversations.ts';

/** A column on a wide screen. On a narrow one it is a popover, which the browser opens and dismisses. */
export function Sidebar({ route, conversations }: { route: Route; conversations: Conversations }) {
  const sidebar = useRef<HTMLElement>(null);
  const close = () => sidebar.current?.hidePopover();
  return (
    <nav ref={sidebar} id={SIDEBAR_ID} className="sidebar" popover="auto" aria-label="Conversations">
      <p className="brand">
        <img src="/logo.svg" alt="" /> Dogear
      </p>
      <a className="button" href={NEW_CONVERSATION} onClick={close}>
        <SquarePen /> New conversation
      </a>
      <ConversationList
        onOpen={close}
        conversations={conversations}
        openId={route.view === 'chat' ? route.id : undefined}
      />
      <a
        className="sidebar-link"
        href={metricsLink()}
        aria-current={route.view === 'metrics' && 'page'}
        onClick={close}
      >
        <ChartLine /> Metrics
      </a>
    </nav>
  );
}
