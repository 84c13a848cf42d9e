import type { Upload } from '../../client/index.ts';
import { useScope } from '../chat/scope.ts';
import { DeleteButton } from '../ui/delete-button.tsx';

export function DeleteFile({ upload: { uploadId, filename } }: { upload: Upload }) {
  const { deleteUpload, show } = useScope();
  return (
    <DeleteButton name={filename} onDelete={() => deleteUpload(uploadId).then(() => show({ kind: 'files' }))}>
      The file is removed for good, with every excerpt, summary and note drawn from it. What you and the model wrote
      stays.
    </DeleteButton>
  );
}
