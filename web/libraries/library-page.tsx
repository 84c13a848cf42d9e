import { FileUp, MessageSquare } from 'lucide-react';
import { useState } from 'react';
import useSWR from 'swr';
import type { LibrarySettings, LibraryView, Upload } from '../../client/index.ts';
import { LIMITS } from '../../shared/limits.ts';
import { client } from '../api/client.ts';
import { codeOf, ignoreNotFound } from '../api/failure.ts';
import { type FileScope, ScopeContext } from '../chat/scope.ts';
import { AttachmentTray } from '../files/attachment-tray.tsx';
import { DropZone } from '../files/drop-zone.tsx';
import { FilePicker } from '../files/file-picker.tsx';
import { type Attachment, attachmentsIn, usePolledUploads } from '../files/use-attachments.ts';
import { counted, formatBytes } from '../format.ts';
import { FileRows } from '../panel/file-list.tsx';
import { Panel } from '../panel/panel.tsx';
import { usePanel } from '../panel/use-panel.ts';
import { libraryLink, NEW_CONVERSATION } from '../route.ts';
import { changeDraft, useDrafts } from '../session/drafts.ts';
import { endSession, type Holder, libraryHolderOf } from '../session/session.ts';
import { DeleteButton } from '../ui/delete-button.tsx';
import { LoadFailed, Loading } from '../ui/loaded.tsx';
import { Problem } from '../ui/problem.tsx';
import { RenameButton } from '../ui/rename-button.tsx';
import { ManageScreen, Screen } from '../ui/top-bar.tsx';
import { describeSharing, ShareButton } from './sharing.tsx';

export function LibraryPage({ id }: { id: string }) {
  const [holder] = useState(() => libraryHolderOf(id));
  const api = client.library(id);
  const { data, error, mutate } = useSWR('library', async () => (await Promise.all([api.get(), holder.refresh()]))[0]);
  const update = async (settings: Partial<LibrarySettings>) =>
    mutate(await api.update(settings), { revalidate: false });

  if (codeOf(error) === 'not_found') {
    return (
      <Screen title="Library not found">
        <section className="welcome">
          <h2>This library is gone</h2>
          <p className="muted">It was deleted or is not shared with you, or this is not its address.</p>
          <a className="button" href={libraryLink()}>
            See the libraries
          </a>
        </section>
      </Screen>
    );
  }
  if (data) return <OpenLibrary library={data} holder={holder} onUpdate={update} />;
  return <Screen title="Library">{error ? <LoadFailed error={error} onRetry={mutate} /> : <Loading />}</Screen>;
}

function describeProgress(stored: Upload[], arriving: Attachment[]): string {
  const failed =
    stored.filter(({ error }) => error).length + arriving.filter(({ status }) => status.state === 'failed').length;
  const ready = stored.filter(({ status }) => status === 'ready').length;
  const all = stored.length + arriving.length;
  if (ready === all) return counted(all, 'file');
  return `${ready} of ${counted(all, 'file')} ready${failed > 0 ? `, ${failed} failed` : ''}`;
}

interface Props {
  library: LibraryView;
  holder: Holder;
  onUpdate(settings: Partial<LibrarySettings>): Promise<unknown>;
}

function OpenLibrary({ library, holder, onUpdate }: Props) {
  const { id, name, role, readers } = library;
  const isOwner = role === 'owner';
  const { subject, show, close } = usePanel();
  const state = usePolledUploads(holder.uploads);
  const arriving = attachmentsIn(state);
  const stored = [...state.byId.values()]
    .filter(({ uploadId }) => !arriving.some((each) => each.uploadId === uploadId))
    .filter(({ status }) => isOwner || status === 'ready')
    .reverse();
  const scope: FileScope = {
    holder,
    uploads: state.byId,
    isReadOnly: !isOwner,
    // The list of files is this view itself.
    show: (next) => (next.kind === 'files' ? close() : show(next)),
  };

  async function remove(): Promise<void> {
    await client.library(id).delete().catch(ignoreNotFound);
    endSession(id);
    location.replace(libraryLink());
  }
  const pick = () => changeDraft(useDrafts.getState().newId, { libraries: [id] });
  const buttons = isOwner && (
    <>
      <RenameButton what="library" name={name} onRename={(name) => onUpdate({ name })} />
      <ShareButton readers={readers} onShare={(readers) => onUpdate({ readers })} />
      <DeleteButton name={name} onDelete={remove}>
        Its files are removed for good, for you and for all its readers, with all that was read from them.
      </DeleteButton>
    </>
  );
  const held =
    stored.filter(({ error }) => !error).length + arriving.filter(({ status }) => status.state !== 'failed').length;

  return (
    <ScopeContext value={scope}>
      <ManageScreen title={name} buttons={buttons}>
        <div className="buttons">
          <p className="muted">
            <span role="status">{describeProgress(stored, arriving)}</span> · {describeSharing(library)}
          </p>
          <a className="button primary" href={NEW_CONVERSATION} onClick={pick}>
            <MessageSquare /> Ask
          </a>
        </div>
        {isOwner && <AddFiles holder={holder} room={LIMITS.filesPerConversation - held} />}
        <AttachmentTray label="Files being added" attachments={arriving} />
        <FileRows className="rows" uploads={stored} />
      </ManageScreen>
      {subject && <Panel subject={subject} onClose={close} />}
    </ScopeContext>
  );
}

function AddFiles({ holder, room }: { holder: Holder; room: number }) {
  const [problem, setProblem] = useState<string>();
  function add(files: File[], [folder]: string[] = []): void {
    if (files.length > room) {
      setProblem(
        `A library holds at most ${LIMITS.filesPerConversation} files, and this one has room for ${room} more.`,
      );
      return;
    }
    setProblem(folder && `“${folder}” is a folder. Open it, and add the files in it.`);
    for (const file of files) holder.uploads.add(file);
  }
  return (
    <>
      <FilePicker className="drop-target" onFiles={add}>
        <FileUp />
        <strong>Choose files, or drop them here</strong>
        <small>Up to {formatBytes(LIMITS.fileBytes)} each</small>
      </FilePicker>
      {problem && <Problem>{problem}</Problem>}
      <DropZone label="Drop to add to this library" onFiles={add} />
    </>
  );
}
