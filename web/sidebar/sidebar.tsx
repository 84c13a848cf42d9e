import './sidebar.css';
import { ChartLine, Database, LibraryBig, SquarePen } from 'lucide-react';
import { useRef } from 'react';
import { libraryLink, MY_DATA, metricsLink, NEW_CONVERSATION, type Route } from '../route.ts';
import { setup } from '../sign-in/setup.ts';
import { AccountRow } from '../sign-in/sign-in.tsx';
import { SIDEBAR_ID } from '../ui/top-bar.tsx';
import { useFocusFallback } from '../ui/use-focus-fallback.ts';
import { ConversationList, revealOpenConversation } from './conversation-list.tsx';
import type { Conversations } from './use-conversations.ts';

/** A column on a wide screen. On a narrow one it is a popover, which the browser opens and dismisses. */
export function Sidebar({ route, conversations }: { route: Route; conversations: Conversations }) {
  const sidebar = useRef<HTMLElement>(null);
  const close = () => sidebar.current?.hidePopover();
  const link = (selector: string) => sidebar.current?.querySelector<HTMLElement>(selector);
  useFocusFallback(sidebar, () => (link('a[tabindex="0"]') ?? link('a'))?.focus());
  const linkTo = (view: Route['view'], href: string) =>
    ({ className: 'sidebar-link', href, 'aria-current': route.view === view && 'page', onClick: close }) as const;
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
      <input
        type="search"
        className="input"
        aria-label="Search conversations"
        placeholder="Search titles and files"
        maxLength={200}
        value={conversations.search}
        onChange={({ target }) => conversations.setSearch(target.value)}
      />
      <ConversationList
        onOpen={close}
        conversations={conversations}
        openId={route.view === 'chat' ? route.id : undefined}
      />
      <div>
        <a {...linkTo('libraries', libraryLink())}>
          <LibraryBig /> Libraries
        </a>
        <a {...linkTo('data', MY_DATA)}>
          <Database /> My data
        </a>
        {setup.isLocal && (
          <a {...linkTo('metrics', metricsLink())}>
            <ChartLine /> Metrics
          </a>
        )}
      </div>
      {setup.account && <AccountRow account={setup.account} />}
    </nav>
  );
}
