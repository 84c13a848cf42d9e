import { type FileInReach, useFileScope } from '../chat/scope.ts';
import { DeleteButton } from '../ui/delete-button.tsx';

/** A library's file is deleted in its library, and only by the owner. */
export function DeleteFile({ upload: { uploadId, filename, libraryId } }: { upload: FileInReach }) {
  const { holder, session, isReadOnly, show } = useFileScope();
  if (isReadOnly || libraryId) return null;
  return (
    <DeleteButton name={filename} onDelete={() => holder.uploads.delete(uploadId).then(() => show({ kind: 'files' }))}>
      The file is removed for good, with all that was read from it{!session && ' in any conversation'}. What you and the
      model wrote stays.
    </DeleteButton>
  );
}
