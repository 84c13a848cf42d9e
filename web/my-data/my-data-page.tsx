import { Download, Trash2 } from 'lucide-react';
import { useState } from 'react';
import useSWR from 'swr';
import type { MeView } from '../../client/index.ts';
import { range } from '../../shared/numbers.ts';
import { client } from '../api/client.ts';
import { formatBytes, formatCount, formatDate, formatUsd } from '../format.ts';
import { endSessionsInAllTabs } from '../session/session.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Figures } from '../ui/figures.tsx';
import { Loaded, Spinner } from '../ui/loaded.tsx';
import { CostNotice } from '../ui/offline.tsx';
import { Problem } from '../ui/problem.tsx';
import { ManageScreen } from '../ui/top-bar.tsx';
import { useAction } from '../ui/use-action.ts';

export function MyDataPage({ onDeleted }: { onDeleted(): Promise<unknown> }) {
  const request = useSWR('me', client.me, { dedupingInterval: 0 });
  const [isDeleted, setDeleted] = useState(false);

  async function deleteAll(): Promise<void> {
    await client.deleteMyData();
    endSessionsInAllTabs();
    setDeleted(true);
    await Promise.all([request.mutate(), onDeleted()]);
  }

  return (
    <ManageScreen title="My data">
      <Loaded request={request}>
        {(me) => (
          <>
            <Usage {...me} />
            <Export parts={me.exportParts} />
          </>
        )}
      </Loaded>
      <section>
        <h2>Delete</h2>
        <div className="buttons">
          <p className="muted">
            Removes all your conversations and libraries. Your account and each day's totals stay.
          </p>
          <DialogButton
            button={(open) => (
              <button type="button" className="button" onClick={open}>
                <Trash2 /> Delete my data
              </button>
            )}
            heading="Delete all your data?"
            action="Delete"
            isDanger
            onSubmit={deleteAll}
          >
            <p className="muted">
              Every conversation, file and library of yours is removed for good, and so are the drafts in this browser.
              Those who read your libraries lose them too.
            </p>
          </DialogButton>
        </div>
        <p role="status">{isDeleted && 'Deleted. If anything is still listed, it will go by itself.'}</p>
      </section>
    </ManageScreen>
  );
}

function Usage({ today, stored }: MeView) {
  return (
    <>
      <section>
        <h2>Today</h2>
        <Figures values={{ Spent: formatUsd(today.spentUsd), Uploaded: formatBytes(today.uploadedBytes) }} />
        <small>
          A day allows {formatUsd(today.limitUsd)} and {formatBytes(today.uploadLimitBytes)}. The next one starts{' '}
          {formatDate(today.resetsAt)}.
        </small>
        <CostNotice />
      </section>
      <section>
        <h2>Stored</h2>
        <Figures
          values={{
            Conversations: formatCount(stored.conversations),
            Libraries: formatCount(stored.libraries),
            Files: formatCount(stored.files),
            Size: formatBytes(stored.bytes),
          }}
        />
      </section>
    </>
  );
}

function Export({ parts }: { parts: number }) {
  const { run, isRunning, problem } = useAction();
  // The bucket sends the archive as a download, so the page stays.
  const download = async (part: number) => location.assign((await client.exportMyData(part)).url);
  return (
    <section>
      <h2>Export</h2>
      <div className="buttons">
        <p className="muted">
          {parts > 1 ? `${parts} zips` : 'A zip'} of your conversations and libraries, with their original files.
        </p>
        {range(1, Math.max(1, parts)).map((part) => (
          <button
            key={part}
            type="button"
            className="button"
            aria-disabled={isRunning}
            onClick={() => run(() => download(part))}
          >
            {isRunning ? <Spinner /> : <Download />} {parts > 1 ? `Export part ${part}` : 'Export my data'}
          </button>
        ))}
      </div>
      {problem && <Problem>{problem}</Problem>}
    </section>
  );
}
