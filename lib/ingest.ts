import { Duration, Stack } from 'aws-cdk-lib';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { SqsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { PREFIXES } from '../shared/store/prefixes.ts';
import { acknowledge } from './acknowledge.ts';
import { type Backend, Handler, type HandlerProps } from './handler.ts';
import type { Model } from './models.ts';

/** upload-complete marks a file as failed at its fourth delivery. The fifth is spare, in case that write fails. */
const DELIVERIES = 5;

interface StepProps extends HandlerProps {
  prefix: string;
  maxConcurrency: number;
}

/** An object that appears under a prefix reaches a Lambda through a queue. */
class IngestStep extends Construct {
  readonly function: LambdaFunction;
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(scope: Construct, id: string, backend: Backend, { prefix, maxConcurrency, ...handler }: StepProps) {
    super(scope, id);
    const secured = { enforceSSL: true, encryption: QueueEncryption.SQS_MANAGED };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...secured, retentionPeriod: Duration.days(14) });
    this.queue = new Queue(this, 'Queue', {
      ...secured,
      // AWS advises six timeouts, to outlast throttling. A user is waiting, and `maxConcurrency` avoids throttling.
      visibilityTimeout: handler.timeout.plus(Duration.seconds(30)),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: DELIVERIES },
    });
    backend.storage.bucket.addObjectCreatedNotification(new SqsDestination(this.queue), { prefix });

    this.function = new Handler(this, 'Handler', backend, handler).function;
    // One file at a time: a file that takes its function down then takes no other with it.
    this.function.addEventSource(
      new SqsEventSource(this.queue, { batchSize: 1, reportBatchItemFailures: true, maxConcurrency }),
    );
  }
}

/** An upload's way from the bucket to ready, and on to its abstract, OCR and pictures. */
export class Ingest extends Construct {
  readonly complete: IngestStep;
  readonly enrich: IngestStep;

  constructor(scope: Construct, id: string, backend: Backend, props: { smallModel: Model; maxConcurrency: number }) {
    super(scope, id);
    const { smallModel, maxConcurrency } = props;
    this.complete = new IngestStep(this, 'Complete', backend, {
      name: 'upload-complete',
      prefix: PREFIXES.incoming,
      timeout: Duration.minutes(5),
      maxConcurrency,
      objects: { reads: [PREFIXES.incoming], writes: [PREFIXES.enrich, PREFIXES.data] },
      models: [],
    });
    this.enrich = new IngestStep(this, 'Enrich', backend, {
      name: 'upload-enrich',
      prefix: PREFIXES.enrich,
      timeout: Duration.minutes(10),
      maxConcurrency,
      objects: { reads: [PREFIXES.data], writes: [PREFIXES.enrich, PREFIXES.data] },
      models: [smallModel],
    });

    for (const child of Stack.of(this).node.children) {
      if (!child.node.id.startsWith('BucketNotificationsHandler')) continue;
      acknowledge(child, {
        IAM4: "CDK's own function, which sets the bucket's notifications, needs to write its log.",
      });
    }
  }
}
