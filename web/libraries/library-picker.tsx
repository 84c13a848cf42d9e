import { LibraryBig } from 'lucide-react';
import { LIMITS } from '../../shared/limits.ts';
import { counted } from '../format.ts';
import { changeDraft, useDraft } from '../session/drafts.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Tick } from '../ui/fields.tsx';
import { defaultIdsIn, useLibraries } from './use-libraries.ts';

/** Shown to a user who may read a library. The pick goes with the next request, and then stays in force. */
export function LibraryPicker({ id, current }: { id: string; current?: string[] }) {
  const { data: libraries = [], mutate } = useLibraries();
  const picked = useDraft(id, (draft) => draft.libraries) ?? current ?? defaultIdsIn(libraries);
  const names = libraries.flatMap((library) => (picked.includes(library.id) ? library.name : [])).join(', ');
  if (libraries.length === 0) return null;

  async function pick(fields: FormData): Promise<void> {
    const ids = fields.getAll('libraries').map(String);
    if (ids.length > LIMITS.librariesPerConversation) {
      throw new Error(`A conversation has at most ${LIMITS.librariesPerConversation} libraries. Pick fewer.`);
    }
    changeDraft(id, { libraries: ids });
  }

  return (
    <DialogButton
      button={(open) => (
        <button
          type="button"
          className="button quiet library-picker"
          onClick={() => {
            open();
            mutate();
          }}
        >
          <LibraryBig /> <span className="truncated">{names ? `Libraries: ${names}` : 'Pick libraries'}</span>
        </button>
      )}
      heading="Libraries in this conversation"
      action="Save"
      onSubmit={pick}
    >
      <div>
        {libraries.map(({ id, name, files }) => (
          <Tick
            key={id}
            name="libraries"
            value={id}
            label={name}
            note={counted(files, 'file')}
            defaultChecked={picked.includes(id)}
          />
        ))}
      </div>
      <small>The model can search and read them from your next message on.</small>
    </DialogButton>
  );
}
