import { enrichUpload } from '../../shared/ingest/enrich-upload.ts';
import type { Services } from '../../shared/services.ts';
import { type QueueHandler, queueHandler } from '../queue-handler.ts';

export const createHandler = (services: Services): QueueHandler =>
  queueHandler(services, ({ name, ...job }) => enrichUpload(services, { ...job, uploadId: name }));
