import { useCallback, useEffect, useState } from 'react';
import type { PanelSubject } from '../chat/scope.ts';

/** As in panel.css. */
const coversChat = () => matchMedia('(width < 56rem)').matches;
const hasOwnEntry = (): boolean => history.state?.isPanelOpen === true;

/** What the panel shows. Where it covers the chat it has an entry in the browser's history, so that Back closes it. */
export function usePanel() {
  const [subject, setSubject] = useState<PanelSubject>();

  useEffect(() => {
    // A reload closes the panel, and its entry then stands for nothing.
    if (hasOwnEntry()) history.replaceState(null, '');
    const follow = () => hasOwnEntry() || setSubject(undefined);
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);

  return {
    subject,
    show: useCallback((next: PanelSubject) => {
      if (coversChat() && !hasOwnEntry()) history.pushState({ isPanelOpen: true }, '');
      setSubject(next);
    }, []),
    close(): void {
      if (hasOwnEntry()) history.back();
      setSubject(undefined);
    },
  };
}
