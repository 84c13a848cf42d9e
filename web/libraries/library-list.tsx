import { LibraryBig, Plus } from 'lucide-react';
import { client } from '../api/client.ts';
import { counted } from '../format.ts';
import { libraryLink } from '../route.ts';
import { DialogButton, textIn } from '../ui/dialog-button.tsx';
import { NameField } from '../ui/fields.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { ManageScreen } from '../ui/top-bar.tsx';
import { describeSharing } from './sharing.tsx';
import { useLibraries } from './use-libraries.ts';

async function create(fields: FormData): Promise<void> {
  const { id } = await client.createLibrary({ name: textIn(fields, 'name') });
  location.assign(libraryLink(id));
}

export function LibraryList() {
  const request = useLibraries();
  return (
    <ManageScreen title="Libraries">
      <div className="buttons">
        <p className="muted">A library keeps files for any conversation, and can be shared with colleagues.</p>
        <DialogButton
          button={(open) => (
            <button type="button" className="button primary" onClick={open}>
              <Plus /> New library
            </button>
          )}
          heading="New library"
          action="Create"
          onSubmit={create}
        >
          <NameField required />
          <small>Only you can read it, until you share it.</small>
        </DialogButton>
      </div>
      <Loaded request={request}>
        {(libraries) => (
          <ul className="rows" aria-label="Libraries">
            {libraries.length === 0 && (
              <li className="placeholder">You have no libraries, and none is shared with you.</li>
            )}
            {libraries.map((library) => (
              <li key={library.id} className="chip">
                <a className="chip-face" href={libraryLink(library.id)}>
                  <LibraryBig />
                  <bdi className="truncated">{library.name}</bdi>
                  <small>
                    {counted(library.files, 'file')} · {describeSharing(library)}
                    {library.isDefault && ' · In every new conversation'}
                  </small>
                </a>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </ManageScreen>
  );
}
