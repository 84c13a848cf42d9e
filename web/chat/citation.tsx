import type { ReactNode } from 'react';
import type { Place } from '../../shared/text/citations.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { claimOf } from './claim.ts';
import { useScope } from './scope.ts';

/** Opens its page beside the chat. A model can cite a page that does not exist, and a file can be deleted. */
export function Citation({ uploadId, page, children }: Place & { children: ReactNode }) {
  const { uploads, show } = useScope();
  const upload = uploads.get(uploadId);
  if (!upload || page < 1 || page > (upload.pages ?? 0)) {
    return (
      <span className="citation missing" title="This conversation and its libraries have no such page.">
        {children}
      </span>
    );
  }
  return (
    <button
      type="button"
      className="citation"
      title={`${upload.filename}, ${formatPages([page], upload.unit)}`}
      onClick={({ currentTarget }) => show({ kind: 'page', uploadId, page, claim: claimOf(currentTarget) })}
    >
      {children}
    </button>
  );
}
