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
