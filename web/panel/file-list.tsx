import { useScope } from '../chat/scope.ts';
import { FileChip } from '../files/file-chip.tsx';
import { DeleteFile } from './delete-file.tsx';

export function FileList() {
  const { uploads } = useScope();
  if (uploads.size === 0) return <p className="placeholder">This conversation has no files.</p>;
  return (
    <ul className="panel-body file-list">
      {[...uploads.values()].map((upload) => (
        <FileChip key={upload.uploadId} filename={upload.filename} upload={upload}>
          <DeleteFile upload={upload} />
        </FileChip>
      ))}
    </ul>
  );
}
