import type { ReactNode } from 'react';

/** The part of the panel that scrolls. */
export function PanelBody({ className = '', children }: { className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard can scroll only what can have the focus.
    <div className={`panel-body ${className}`} tabIndex={0}>
      {children}
    </div>
  );
}
