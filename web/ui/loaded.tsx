import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../api/failure.ts';
import { Problem } from './problem.tsx';

export const Spinner = () => <LoaderCircle className="spinner" />;

export function Loading() {
  return (
    <div className="placeholder" role="status" aria-label="Loading">
      <Spinner />
    </div>
  );
}

export function LoadFailed({ error, onRetry }: { error: unknown; onRetry(): void }) {
  return (
    <div className="placeholder">
      <Problem onRetry={onRetry}>{messageOf(error)}</Problem>
    </div>
  );
}

interface Props<Data> {
  request: { data?: Data; error?: unknown; mutate(): unknown };
  children(data: Data): ReactNode;
}

/** A request's three states. What has been loaded stays in view when a refresh fails. */
export function Loaded<Data>({ request: { data, error, mutate }, children }: Props<Data>) {
  if (data !== undefined) return children(data);
  return error ? <LoadFailed error={error} onRetry={mutate} /> : <Loading />;
}
