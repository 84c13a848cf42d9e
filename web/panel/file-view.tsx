import { BookOpen, Download } from 'lucide-react';
import { isImage } from '../../shared/documents/types.ts';
import { type FileInReach, useFileScope } from '../chat/scope.ts';
import { statusOf } from '../files/status.ts';
import { AddToLibrary } from '../libraries/add-to-library.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAction } from '../ui/use-action.ts';
import { DeleteFile } from './delete-file.tsx';
import { FileSummary } from './file-summary.tsx';
import { PagePicture } from './page-picture.tsx';
import { PanelBody } from './panel-body.tsx';
import { useFileCall } from './use-file.ts';

/** The API wants a token, which a plain link cannot send. */
function save(blob: Blob, filename: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

export function FileView({ upload }: { upload: FileInReach }) {
  const { uploadId, filename, format } = upload;
  const { session, show } = useFileScope();
  const call = useFileCall(uploadId);
  const { run, isRunning, problem } = useAction();
  const download = async () => save(await call((api) => api.original(uploadId)), filename);
  return (
    <>
      <div className="toolbar">
        <p className="muted truncated">{statusOf(upload).text}</p>
        <DeleteFile upload={upload} />
        {session && !upload.libraryId && <AddToLibrary conversationId={session.api.id} upload={upload} />}
        <IconButton icon={Download} label="Download" aria-disabled={isRunning} onClick={() => run(download)} />
        {!isImage(format) && (
          <button type="button" className="button quiet" onClick={() => show({ kind: 'page', uploadId, page: 1 })}>
            <BookOpen /> Read
          </button>
        )}
      </div>
      <PanelBody>
        {problem && <Problem>{problem}</Problem>}
        {isImage(format) ? <PagePicture upload={upload} page={1} /> : <FileSummary upload={upload} />}
      </PanelBody>
    </>
  );
}
