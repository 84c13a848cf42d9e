import type { ReactNode } from 'react';
import { SWRConfig } from 'swr';

const OWN_CACHE = { provider: () => new Map() };

/** Gives a visit to a view a cache of its own, so it never opens on stale data, and its pictures go when it ends. */
export const OwnCache = ({ children }: { children: ReactNode }) => <SWRConfig value={OWN_CACHE}>{children}</SWRConfig>;
