import type { Upload } from '../../client/index.ts';
import { useFileScope } from '../chat/scope.ts';
import { FileChip } from '../files/file-chip.tsx';
import { DeleteFile } from './delete-file.tsx';

export function FileList() {
  const own = [...useFileScope().uploads.values()].filter(({ libraryId }) => !libraryId);
  if (own.length === 0) return <p className="placeholder">This conversation has no files.</p>;
  return <FileRows className="panel-body file-list" uploads={own} />;
}

export function FileRows({ className, uploads }: { className: string; uploads: Upload[] }) {
  return (
    <ul className={className} aria-label="Files">
      {uploads.map((upload) => (
        <FileChip key={upload.uploadId} filename={upload.filename} upload={upload}>
          <DeleteFile upload={upload} />
        </FileChip>
      ))}
    </ul>
  );
}
