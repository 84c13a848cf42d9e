import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

export function Problem({ children, onRetry }: { children: ReactNode; onRetry?: () => void }) {
  return (
    <div className="problem" role="alert">
      <CircleAlert />
      <p>{children}</p>
      {onRetry && (
        <button type="button" className="button" onClick={() => onRetry()}>
          Try again
        </button>
      )}
    </div>
  );
}
