import { completeUpload } from '../../shared/ingest/complete-upload.ts';
import { finishDeletion } from '../../shared/ingest/deletion.ts';
import type { Services } from '../../shared/services.ts';
import { type QueueHandler, queueHandler } from '../queue-handler.ts';

/** This function has two queues: one for posted files, and one for the markers that deletions leave. */
export const createHandler = (services: Services): QueueHandler =>
  queueHandler(services, ({ area, name, ...job }) =>
    area === 'cleanup'
      ? finishDeletion(services, job.conversation, name)
      : completeUpload(services, { ...job, uploadId: name }),
  );
