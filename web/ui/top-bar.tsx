import { Menu } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './icon-button.tsx';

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
