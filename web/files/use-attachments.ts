import { useState } from 'react';
import { useStore } from 'zustand';
import type { Upload } from '../../client/index.ts';
import { LIMITS } from '../../shared/limits.ts';
import { filesOf, type Message } from '../chat/message.ts';
import { goOnTyping } from '../chat/message-box.tsx';
import { formatShare } from '../format.ts';
import { isUnderWay, type Transfer, type Uploads, type UploadsState } from '../session/uploads.ts';
import { useRefresh } from '../ui/use-refresh.ts';
import { type FileStatus, statusOf, WAITING } from './status.ts';

export interface Attachment {
  key: string;
  filename: string;
  status: FileStatus;
  uploadId?: string;
  upload?: Upload;
  /** Where this tab is the one that uploads it. */
  transfer?: Transfer;
}

export type Attachments = ReturnType<typeof useAttachments>;

function transferStatus({ problem, isQueued, hasArrived, share }: Transfer, upload?: Upload): FileStatus {
  if (problem) return { state: 'failed', text: problem };
  if (isQueued) return WAITING;
  if (!hasArrived) return { state: 'working', text: `Uploading… ${formatShare(share)}`, share };
  return upload ? statusOf(upload) : WAITING;
}

/** The drafts, and the files that this tab is uploading. */
export function attachmentsIn({ byId, transfers, overdue }: UploadsState): Attachment[] {
  const earlier = [...byId.values()]
    .filter(({ uploadId, draft }) => draft && !transfers.some((transfer) => transfer.uploadId === uploadId))
    .map((upload) => {
      const { uploadId, filename } = upload;
      return { key: uploadId, uploadId, filename, upload, status: statusOf(upload, overdue.includes(uploadId)) };
    });
  const own = transfers.map((transfer) => {
    const { key, file, uploadId } = transfer;
    const upload = byId.get(uploadId ?? '');
    return { key, uploadId, filename: file.name, upload, transfer, status: transferStatus(transfer, upload) };
  });
  return [...earlier, ...own];
}

const isOnItsWay = ({ transfer, upload, status }: Attachment) =>
  transfer ? isUnderWay(transfer) : upload?.status === 'pending' && status.state === 'working';

/** Asks the server again for as long as it is at work on a file. */
export function usePolledUploads(uploads: Uploads): UploadsState {
  const state = useStore(uploads.state);
  useRefresh(async () => state.pollMs && uploads.refresh(), state.pollMs);
  return state;
}

/** The files of the message that is being written. Those of a message that is on its way come back if it fails. */
export function useAttachments(uploads: Uploads, messages: Message[]) {
  const state = usePolledUploads(uploads);
  const [problem, setProblem] = useState<string>();

  const sent = new Set(messages.flatMap(filesOf).map(({ uploadId }) => uploadId));
  const all = attachmentsIn(state).filter(({ uploadId = '' }) => !sent.has(uploadId));
  const usable = all.filter(({ status }) => status.state !== 'failed');

  return {
    all,
    problem,
    isUploading: all.some(isOnItsWay),
    sendable: usable.flatMap(({ uploadId, filename }) => (uploadId ? { uploadId, filename } : [])),
    add(files: File[], [folder]: string[] = []): void {
      if (usable.length + files.length > LIMITS.filesPerMessage) {
        setProblem(`A message holds at most ${LIMITS.filesPerMessage} files. Attach fewer.`);
        return;
      }
      setProblem(folder && `“${folder}” is a folder. Open it, and attach the files in it.`);
      for (const file of files) uploads.add(file);
      goOnTyping();
    },
    /** Removes the files that were refused or could not be read. One whose upload may yet succeed stays. */
    removeFailed(): void {
      setProblem(undefined);
      for (const attachment of all) {
        const { transfer, upload } = attachment;
        if (upload?.error || (transfer?.problem && !transfer.canRetry)) uploads.remove(attachment);
      }
    },
  };
}
