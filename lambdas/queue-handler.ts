import type { Context, S3Event, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { UploadJob } from '../shared/ingest/job.ts';
import type { Services } from '../shared/services.ts';
import { type NamedObject, objectAt } from '../shared/store/keys.ts';

export type QueueHandler = (
  event: SQSEvent,
  context: Pick<Context, 'getRemainingTimeInMillis'>,
) => Promise<SQSBatchResponse>;

type NewObject = Omit<NamedObject, 'address'> & Omit<UploadJob, 'uploadId'>;

/** The test event that S3 sends at set-up has no records. */
const objectsIn = ({ Records = [] }: Partial<S3Event>) =>
  Records.flatMap(({ s3 }) => objectAt(decodeURIComponent(s3.object.key)) ?? []);

/** Runs `work` for each object that a batch of S3 notifications names. A message that fails is redelivered alone. */
export function queueHandler(services: Services, work: (object: NewObject) => Promise<void>): QueueHandler {
  return async (event, context) => {
    const batchItemFailures = [];
    for (const { body, messageId } of event.Records) {
      try {
        for (const { address, ...object } of objectsIn(JSON.parse(body))) {
          const conversation = services.store.conversation(address);
          await work({ ...object, conversation, remainingMs: () => context.getRemainingTimeInMillis() });
        }
      } catch (error) {
        services.log.error('message_failed', error, { messageId });
        batchItemFailures.push({ itemIdentifier: messageId });
      }
    }
    return { batchItemFailures };
  };
}
