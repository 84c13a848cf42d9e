import { Users } from 'lucide-react';
import useSWR from 'swr';
import type { LibraryView } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { DialogButton, textIn } from '../ui/dialog-button.tsx';
import { Tick } from '../ui/fields.tsx';
import { IconButton } from '../ui/icon-button.tsx';

const EVERYONE = '*';

export function describeSharing({ role, readers = [] }: LibraryView): string {
  if (role === 'reader') return 'Shared with you to read';
  if (readers.includes(EVERYONE)) return 'Shared with everyone';
  return readers.length > 0 ? `Shared with ${readers.join(', ')}` : 'Only you can read it';
}

/** A group's name may hold commas and spaces, so only a line ends one. */
function readersIn(fields: FormData): string[] {
  const typed = textIn(fields, 'others')
    .split('\n')
    .map((line) => line.trim());
  return [...fields.getAll('readers').map(String), ...typed.filter(Boolean)];
}

export function ShareButton({
  readers = [],
  onShare,
}: {
  readers?: string[];
  onShare(readers: string[]): Promise<unknown>;
}) {
  return (
    <DialogButton
      button={(open) => <IconButton icon={Users} label="Share" onClick={open} />}
      heading="Who may read this library?"
      action="Save"
      onSubmit={(fields) => onShare(readersIn(fields))}
    >
      <p className="muted">Readers can ask about its files and download them. Only you can change it.</p>
      <ReaderTicks readers={readers} />
      <label>
        Other groups, one on each line
        <textarea className="input" name="others" rows={2} autoCapitalize="off" spellCheck={false} />
      </label>
      <small>A name must be just as the sign-in service has it, capitals included.</small>
    </DialogButton>
  );
}

/** It offers the user's own groups too, whose names are then sure to be right. */
function ReaderTicks({ readers }: { readers: string[] }) {
  const own = useSWR('me', client.me).data?.groups ?? [];
  return (
    <div>
      {[...new Set([EVERYONE, ...readers, ...own])].map((group) => (
        <Tick
          key={group}
          name="readers"
          value={group}
          label={group === EVERYONE ? 'Everyone who can sign in' : group}
          defaultChecked={readers.includes(group)}
        />
      ))}
    </div>
  );
}
