import './sidebar.css';
import { ChartLine, SquarePen } from 'lucide-react';
import { useRef } from 'react';
import { metricsLink, NEW_CONVERSATION } from '../route.ts';
import { setup } from '../sign-in/setup.ts';
import { AccountRow } from '../sign-in/sign-in.tsx';
import { SIDEBAR_ID } from '../ui/top-bar.tsx';
import { useFocusFallback } from '../ui/use-focus-fallback.ts';
import { ConversationList, revealOpenConversation } from './conversation-list.tsx';
import type { Conversations } from './use-conversations.ts';

/** A column on a wide screen. On a narrow one it is a popover, which the browser opens and dismisses. */
export function Sidebar({ openId, conversations }: { openId?: string; conversations: Conversations }) {
  const sidebar = useRef<HTMLElement>(null);
  const close = () => sidebar.current?.hidePopover();
  const link = (selector: string) => sidebar.current?.querySelector<HTMLElement>(selector);
  useFocusFallback(sidebar, () => (link('a[tabindex="0"]') ?? link('a'))?.focus());
  return (
    <nav
      ref={sidebar}
      id={SIDEBAR_ID}
      className="sidebar"
      popover="auto"
      aria-label="Conversations"
      onToggle={revealOpenConversation}
    >
      <p className="brand">
        <img src="/logo.svg" alt="" /> Dogear
      </p>
      <a className="button" href={NEW_CONVERSATION} onClick={close}>
        <SquarePen /> New conversation
      </a>
      <ConversationList onOpen={close} conversations={conversations} openId={openId} />
      {setup.isLocal && (
        <a className="sidebar-link" href={metricsLink()} aria-current={!openId && 'page'} onClick={close}>
          <ChartLine /> Metrics
        </a>
      )}
      {setup.account && <AccountRow account={setup.account} />}
    </nav>
  );
}
