import { type RefObject, useEffect, useEffectEvent } from 'react';

/** Calls `refocus` when the element that has the focus is removed from this container, as a button can be by its own press. */
export function useFocusFallback(container: RefObject<HTMLElement | null>, refocus: () => void): void {
  const onLost = useEffectEvent(refocus);
  useEffect(() => {
    const root = container.current;
    if (!root) return;
    let focused: Element | undefined;
    const remember = ({ target }: Event) => {
      focused = target instanceof Element && root.contains(target) ? target : undefined;
    };
    const removals = new MutationObserver(() => {
      if (!focused || focused.isConnected || document.activeElement !== document.body) return;
      focused = undefined;
      onLost();
    });
    document.addEventListener('focusin', remember);
    removals.observe(root, { childList: true, subtree: true });
    return () => {
      document.removeEventListener('focusin', remember);
      removals.disconnect();
    };
  }, [container]);
}
