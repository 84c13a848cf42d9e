import { useState } from 'react';
import type { Conversation } from '../../client/index.ts';
import { LIMITS } from '../../shared/limits.ts';
import { messageOf } from '../api/failure.ts';
import { postFile } from '../api/post-file.ts';
import type { StoredConversation } from '../chat/history.ts';
import { filesOf } from '../chat/message.ts';
import type { UploadList } from './use-uploads.ts';

export interface Attachment {
  key: string;
  filename: string;
  uploadId?: string;
  /** While the bytes are on their way. */
  transfer?: { share: number; controller: AbortController };
  /** Why they never arrived. A fault that the server finds in them is on the upload. */
  problem?: string;
}

export type Attachments = ReturnType<typeof useAttachments>;

/** Files that were uploaded and never sent. With older messages still to load, there is no telling. */
function unsentIn({ messages, uploads, nextCursor }: StoredConversation): Attachment[] {
  const sent = new Set(messages.flatMap(filesOf).map(({ uploadId }) => uploadId));
  return uploads
    .filter(({ uploadId, status }) => !nextCursor && !sent.has(uploadId) && status !== 'pending')
    .map(({ uploadId, filename }) => ({ key: uploadId, uploadId, filename }));
}

/** The files of the message that is being written. Each starts to upload as soon as it is added. */
export function useAttachments(api: Conversation, stored: StoredConversation, list: UploadList) {
  const [added, setAdded] = useState(() => unsentIn(stored));
  const [problem, setProblem] = useState<string>();
  const uploadOf = ({ uploadId = '' }: Attachment) => list.uploads.get(uploadId);
  // One that was deleted elsewhere on the page is no longer attached.
  const all = added.filter((each) => each.transfer || each.problem || uploadOf(each));
  const usable = all.filter((each) => !each.problem && !uploadOf(each)?.error);

  const discard = (uploadId?: string) =>
    uploadId && list.deleteUpload(uploadId).catch((error) => setProblem(messageOf(error)));

  async function upload(file: File): Promise<void> {
    const [key, controller] = [crypto.randomUUID(), new AbortController()];
    const change = (fields: Partial<Attachment>) =>
      setAdded((current) => current.map((each) => (each.key === key ? { ...each, ...fields } : each)));
    setAdded((current) => [...current, { key, filename: file.name, transfer: { share: 0, controller } }]);
    let uploadId: string | undefined;
    try {
      const form = await api.startUpload(file.name, file.size);
      uploadId = form.uploadId;
      const onProgress = (share: number) => change({ transfer: { share, controller } });
      await postFile(form, file, { signal: controller.signal, onProgress });
      await list.include(uploadId);
      change({ uploadId, transfer: undefined });
    } catch (error) {
      change({ problem: messageOf(error), transfer: undefined });
      discard(uploadId);
    }
  }

  return {
    all,
    problem,
    isUploading: all.some(({ transfer }) => transfer),
    sendable: usable.flatMap((each) => uploadOf(each) ?? []),
    add(files: File[]): void {
      const isTooMany = usable.length + files.length > LIMITS.filesPerMessage;
      setProblem(isTooMany ? `A message holds at most ${LIMITS.filesPerMessage} files. Attach fewer.` : undefined);
      if (!isTooMany) files.forEach(upload);
    },
    remove({ key, transfer, uploadId }: Attachment): void {
      setAdded((current) => current.filter((each) => each.key !== key));
      transfer?.controller.abort();
      discard(uploadId);
    },
    /** Empties the tray for a message that is being sent, and gives the way to undo that. */
    clear(): () => void {
      setAdded([]);
      setProblem(undefined);
      for (const failed of all.filter((each) => !usable.includes(each))) discard(failed.uploadId);
      return () => setAdded((since) => [...usable, ...since]);
    },
  };
}
