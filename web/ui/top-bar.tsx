import { Menu } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './icon-button.tsx';
import { useFocusFallback } from './use-focus-fallback.ts';

export const SIDEBAR_ID = 'sidebar';

export function TopBar({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <header className="bar">
      <title>{`${title} · Dogear`}</title>
      <IconButton icon={Menu} label="Menu" className="menu-button" popoverTarget={SIDEBAR_ID} />
      <h1 className="truncated">
        <bdi>{title}</bdi>
      </h1>
      {children}
    </header>
  );
}

/** A view that has only a notice to show. It still has the bar, which on a phone holds the way to the menu. */
export function Screen({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main>
      <TopBar title={title} />
      {children}
    </main>
  );
}

/** A view of one scrolling column. It takes the focus when it opens, so that the keyboard need not cross the sidebar. */
export function ManageScreen({
  title,
  buttons,
  children,
}: {
  title: string;
  buttons?: ReactNode;
  children: ReactNode;
}) {
  const main = useRef<HTMLElement>(null);
  useEffect(() => main.current?.focus(), []);
  useFocusFallback(main, () => main.current?.focus());
  return (
    <main ref={main} className="manage" tabIndex={-1}>
      <TopBar title={title}>{buttons}</TopBar>
      <div className="manage-body">{children}</div>
    </main>
  );
}
