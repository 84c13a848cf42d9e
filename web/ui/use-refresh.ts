import { useEffect, useEffectEvent } from 'react';

/** After a failure the server is probably down, and is asked less often. */
const AFTER_FAILURE_MS = 2000;

/** Refreshes when the user comes back to the tab or the network returns, and also every `everyMs` while that is given. */
export function useRefresh(refresh: () => Promise<unknown>, everyMs?: number): void {
  const tryRefresh = useEffectEvent(() =>
    refresh().then(
      () => true,
      () => false,
    ),
  );

  useEffect(() => {
    const listeners = new AbortController();
    const onReturn = () => document.hidden || tryRefresh();
    for (const type of ['focus', 'online', 'visibilitychange']) {
      addEventListener(type, onReturn, { signal: listeners.signal });
    }
    return () => listeners.abort();
  }, []);

  useEffect(() => {
    if (everyMs === undefined) return;
    let isActive = true;
    const poll = async () => {
      const hasFailed = !document.hidden && !(await tryRefresh());
      if (isActive) timer = setTimeout(poll, hasFailed ? Math.max(everyMs, AFTER_FAILURE_MS) : everyMs);
    };
    let timer = setTimeout(poll, everyMs);
    return () => {
      isActive = false;
      clearTimeout(timer);
    };
  }, [everyMs]);
}
