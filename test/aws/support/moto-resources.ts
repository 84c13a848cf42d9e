// The template's table, bucket, queues and notifications, made on moto.
import { json } from 'node:stream/consumers';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { SQS } from '@aws-sdk/client-sqs';
import { CORSRules, propertiesOf } from './assembly.ts';
import type { Runtime } from './runtime.ts';
import { CREDENTIALS } from './servers.ts';

export async function createResources(endpoint: string, name: string) {
  const config = { endpoint, region: 'us-east-1', credentials: CREDENTIALS };
  const [dynamo, s3, sqs] = [new DynamoDB(config), new S3(config), new SQS(config)];
  const [{ KeySchema, AttributeDefinitions, BillingMode }] = propertiesOf('AWS::DynamoDB::Table');
  await dynamo.createTable({ TableName: name, KeySchema, AttributeDefinitions, BillingMode });
  await s3.createBucket({ Bucket: name });
  await s3.putBucketCors({ Bucket: name, CORSConfiguration: { CORSRules } });

  /** Each queue's URL, with the logical id of the function that it feeds. None has the template's delay. */
  const queues: { QueueUrl?: string; feeds: string }[] = [];
  const queueName = (arn: any) => `${name}-${arn['Fn::GetAtt'][0]}`;
  for (const { EventSourceArn, FunctionName } of propertiesOf('AWS::Lambda::EventSourceMapping')) {
    const { QueueUrl } = await sqs.createQueue({ QueueName: queueName(EventSourceArn) });
    queues.push({ QueueUrl, feeds: FunctionName.Ref });
  }
  const [{ NotificationConfiguration }] = propertiesOf('Custom::S3BucketNotifications');
  const QueueConfigurations = NotificationConfiguration.QueueConfigurations.map((rule: any) => ({
    ...rule,
    QueueArn: `arn:aws:sqs:us-east-1:123456789012:${queueName(rule.QueueArn)}`,
  }));
  await s3.putBucketNotificationConfiguration({ Bucket: name, NotificationConfiguration: { QueueConfigurations } });

  async function drainQueue(QueueUrl: string | undefined, runtime: Runtime): Promise<void> {
    for (;;) {
      const [message] = (await sqs.receiveMessage({ QueueUrl, MessageSystemAttributeNames: ['All'] })).Messages ?? [];
      if (!message) return;
      const { MessageId: messageId, Body: body, Attributes: attributes, ReceiptHandle } = message;
      const result: any = await json(await runtime.invoke({ Records: [{ messageId, body, attributes }] }));
      if (result.batchItemFailures.length > 0) throw new Error(`A message failed:\n${runtime.output()}`);
      await sqs.deleteMessage({ QueueUrl, ReceiptHandle });
    }
  }

  return {
    keys: async () => (await s3.listObjectsV2({ Bucket: name })).Contents?.map(({ Key }) => Key) ?? [],

    /** Hands a function its queues' messages until none is left, as an event source mapping does. */
    async drain(functionId: string, runtime: Runtime): Promise<void> {
      for (const { QueueUrl, feeds } of queues) if (feeds === functionId) await drainQueue(QueueUrl, runtime);
    },
  };
}
