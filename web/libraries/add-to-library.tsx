import { LibraryBig } from 'lucide-react';
import { useState } from 'react';
import type { LibraryView, Upload } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { DialogButton, textIn } from '../ui/dialog-button.tsx';
import { NameField } from '../ui/fields.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { describeSharing } from './sharing.tsx';
import { useLibraries } from './use-libraries.ts';

const NEW = 'new';

/** Copies a conversation's file on the server, into one of the user's own libraries or a new one. */
export function AddToLibrary({ conversationId, upload }: { conversationId: string; upload: Upload }) {
  const request = useLibraries();
  const own = request.data?.filter(({ role }) => role === 'owner');
  const [chosen, choose] = useState<string>();
  const [addedTo, setAddedTo] = useState<string>();
  const target = chosen === NEW ? undefined : (own?.find(({ id }) => id === chosen) ?? own?.[0]);

  /** It becomes the choice, so that a second try after a failed copy does not make another. */
  async function create(name: string): Promise<LibraryView> {
    const library = await client.createLibrary({ name });
    await request.mutate((others = []) => [...others, library], { revalidate: false });
    choose(library.id);
    return library;
  }

  async function add(fields: FormData): Promise<void> {
    if (!own) return;
    const { id, name } = target ?? (await create(textIn(fields, 'name')));
    await client.library(id).copyUpload(conversationId, upload.uploadId);
    setAddedTo(name);
    request.mutate();
  }

  return (
    <>
      <DialogButton
        button={(open) => <IconButton icon={LibraryBig} label="Add to a library" onClick={open} />}
        heading={
          <>
            Add “<bdi>{upload.filename}</bdi>” to a library
          </>
        }
        action="Add"
        onSubmit={add}
      >
        <Loaded request={{ data: own, error: request.error, mutate: request.mutate }}>
          {(libraries) => (
            <>
              <label>
                Library
                <select className="input" value={target?.id ?? NEW} onChange={(event) => choose(event.target.value)}>
                  {libraries.map(({ id, name }) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                  <option value={NEW}>A new library</option>
                </select>
              </label>
              {!target && <NameField required />}
              <small>{target && `${describeSharing(target)}. `}The copy stays when this conversation goes.</small>
            </>
          )}
        </Loaded>
      </DialogButton>
      <small role="status">{addedTo && `Added to ${addedTo}.`}</small>
    </>
  );
}
