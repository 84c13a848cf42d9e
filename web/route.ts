// The route is in the URL's fragment, so any server of static files can serve the page.
import { useSyncExternalStore } from 'react';
import { useDrafts } from './session/drafts.ts';
import { setup } from './sign-in/setup.ts';

export type Route =
  | { view: 'chat'; id: string }
  | { view: 'libraries'; id?: string }
  | { view: 'data' }
  | { view: 'metrics'; dashboard?: string };

export const NEW_CONVERSATION = '#/';
export const conversationLink = (id: string) => `#/c/${id}`;
export const libraryLink = (id = '') => `#/libraries/${id}`;
export const MY_DATA = '#/data';
export const metricsLink = (dashboard = '') => `#/metrics/${dashboard}`;

function routeOf(hash: string, newId: string): Route {
  const [, view, name] = /^#\/(\w+)\/?([\w-]{1,100})?$/.exec(hash) ?? [];
  if (view === 'metrics' && setup.isLocal) return { view, dashboard: name };
  if (view === 'libraries') return { view, id: name };
  if (view === 'data') return { view };
  return { view: 'chat', id: view === 'c' && name ? name : newId };
}

export const currentRoute = (): Route => routeOf(location.hash, useDrafts.getState().newId);

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const newId = useDrafts((drafts) => drafts.newId);
  return routeOf(hash, newId);
}
