import type { Upload } from '../../client/index.ts';
import { useScope } from '../chat/scope.ts';
import { DeleteButton } from '../ui/delete-button.tsx';

export function DeleteFile({ upload: { uploadId, filename } }: { upload: Upload }) {
  const { session, show } = useScope();
  return (
    <DeleteButton name={filename} onDelete={() => session.uploads.delete(uploadId).then(() => show({ kind: 'files' }))}>
      The file is removed for good, with all that was read from it. What you and the model wrote stays.
    </DeleteButton>
  );
}
