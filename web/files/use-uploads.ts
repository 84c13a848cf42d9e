import { useCallback, useEffect, useMemo } from 'react';
import useSWR from 'swr';
import type { Conversation, Upload } from '../../client/index.ts';
import { ignoreNotFound } from '../api/failure.ts';

const POLL_MS = 400;

const isInProgress = ({ status, enriched }: Upload) => status !== 'failed' && !enriched;

export type UploadList = ReturnType<typeof useUploads>;

/** The conversation's uploads by id, kept fresh while the server works on any of them. */
export function useUploads(api: Conversation, stored: Upload[], replyId?: string) {
  const { data, mutate } = useSWR('uploads', async () => (await api.listUploads().catch(ignoreNotFound)) ?? [], {
    fallbackData: stored,
    revalidateOnMount: false,
  });
  // SWR asks for its interval only after a poll, so a poll of its own starts and stops with the work.
  useSWR(data.some(isInProgress) && 'progress', () => mutate(), { refreshInterval: POLL_MS, dedupingInterval: 0 });

  // A turn can add an upload: a very long message is kept as one.
  useEffect(() => {
    if (replyId) mutate();
  }, [replyId, mutate]);

  return {
    uploads: useMemo(() => new Map(data.map((upload) => [upload.uploadId, upload])), [data]),
    /** Settles once the list holds this upload, whatever other refreshes are under way. */
    async include(uploadId: string): Promise<void> {
      const upload = await api.getUpload(uploadId);
      await mutate((known = stored) => [...known, upload]);
    },
    deleteUpload: useCallback(
      async (uploadId: string) => {
        await api.deleteUpload(uploadId).catch(ignoreNotFound);
        await mutate();
      },
      [api, mutate],
    ),
  };
}
