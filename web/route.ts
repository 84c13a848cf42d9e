// The route is in the URL's fragment, so any server of static files can serve the page.
import { useEffect, useState } from 'react';

export type Route = { view: 'chat'; id: string; isNew: boolean } | { view: 'metrics'; dashboard?: string };

export const NEW_CONVERSATION = '#/';
export const conversationLink = (id: string) => `#/c/${id}`;
export const metricsLink = (dashboard = '') => `#/metrics/${dashboard}`;

function currentRoute(): Route {
  const [, view, name] = /^#\/(\w+)\/?([\w-]{1,100})?$/.exec(location.hash) ?? [];
  if (view === 'metrics') return { view, dashboard: name };
  if (view === 'c' && name) return { view: 'chat', id: name, isNew: false };
  return { view: 'chat', id: crypto.randomUUID(), isNew: true };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
