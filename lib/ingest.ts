import { Duration, Stack } from 'aws-cdk-lib';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { SqsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { KEPT, PREFIXES } from '../shared/store/prefixes.ts';
import { acknowledge } from './acknowledge.ts';
import { type Backend, Handler, type HandlerProps } from './handler.ts';
import type { Model } from './models.ts';

/** upload-complete marks a file as failed at its fourth delivery. The fifth is spare, in case that write fails. */
const DELIVERIES = 5;

/** The longest delay that SQS allows, and longer than any of the Lambdas runs. */
const CLEANUP_DELAY = Duration.minutes(15);

/** Nobody is waiting for a deletion's second pass, so it is tried for a day, and takes little of the concurrency. */
const CLEANUP_DELIVERY = { deliveryDelay: CLEANUP_DELAY, retryAfter: CLEANUP_DELAY, deliveries: 96, maxConcurrency: 5 };

interface Delivery {
  prefix: string;
  deliveryDelay?: Duration;
  retryAfter: Duration;
  deliveries: number;
  maxConcurrency: number;
}

interface Queues {
  queue: Queue;
  deadLetters: Queue;
}

/** An object that appears under a prefix reaches a Lambda through a queue. */
function connect(scope: Construct, { storage }: Backend, target: LambdaFunction, delivery: Delivery): Queues {
  const { prefix, deliveryDelay, retryAfter, deliveries, maxConcurrency } = delivery;
  const secured = { enforceSSL: true, encryption: QueueEncryption.SQS_MANAGED };
  const deadLetters = new Queue(scope, 'DeadLetters', { ...secured, retentionPeriod: Duration.days(14) });
  const queue = new Queue(scope, 'Queue', {
    ...secured,
    deliveryDelay,
    visibilityTimeout: retryAfter,
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: deliveries },
  });
  storage.bucket.addObjectCreatedNotification(new SqsDestination(queue), { prefix });
  // One file at a time: a file that takes its function down then takes no other with it.
  target.addEventSource(new SqsEventSource(queue, { batchSize: 1, reportBatchItemFailures: true, maxConcurrency }));
  return { queue, deadLetters };
}

type StepProps = HandlerProps & Pick<Delivery, 'prefix' | 'maxConcurrency'>;
type Step = Queues & { function: LambdaFunction };

function createStep(scope: Construct, backend: Backend, { prefix, maxConcurrency, ...handler }: StepProps): Step {
  const target = new Handler(scope, 'Handler', backend, handler).function;
  // AWS advises six timeouts, to outlast throttling. A user is waiting, and `maxConcurrency` avoids throttling.
  const retryAfter = handler.timeout.plus(Duration.seconds(30));
  const queues = connect(scope, backend, target, { prefix, retryAfter, deliveries: DELIVERIES, maxConcurrency });
  return { ...queues, function: target };
}

/** An upload's way from the bucket to ready, and on to its abstract, OCR and pictures. Also the end of deletions. */
export class Ingest extends Construct {
  readonly complete: Step;
  readonly enrich: Step;
  readonly cleanup: Queues;

  constructor(scope: Construct, id: string, backend: Backend, props: { models: Model[]; maxConcurrency: number }) {
    super(scope, id);
    const { models, maxConcurrency } = props;
    this.complete = createStep(new Construct(this, 'Complete'), backend, {
      name: 'upload-complete',
      prefix: PREFIXES.incoming,
      timeout: Duration.minutes(5),
      maxConcurrency,
      objects: { reads: [PREFIXES.incoming], writes: [PREFIXES.enrich, PREFIXES.cleanup, ...KEPT] },
      models: [],
    });
    this.enrich = createStep(new Construct(this, 'Enrich'), backend, {
      name: 'upload-enrich',
      prefix: PREFIXES.enrich,
      timeout: Duration.minutes(10),
      maxConcurrency,
      objects: { reads: KEPT, writes: [PREFIXES.enrich, ...KEPT] },
      models,
    });
    this.cleanup = connect(new Construct(this, 'Cleanup'), backend, this.complete.function, {
      ...CLEANUP_DELIVERY,
      prefix: PREFIXES.cleanup,
    });

    for (const child of Stack.of(this).node.children) {
      if (!child.node.id.startsWith('BucketNotificationsHandler')) continue;
      acknowledge(child, {
        IAM4: "CDK's own function, which sets the bucket's notifications, needs to write its log.",
      });
    }
  }
}
