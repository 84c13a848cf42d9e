import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import { BlockPublicAccess, Bucket, BucketEncryption, HttpMethods } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import type { Settings } from '../shared/settings.ts';
import { PREFIXES } from '../shared/store/prefixes.ts';
import { acknowledge } from './acknowledge.ts';

const TABLE_CALLS = ['GetItem', 'PutItem', 'UpdateItem', 'DeleteItem', 'Query', 'BatchWriteItem'];

/** The prefixes under which a function may read and write. */
export interface ObjectAccess {
  reads: string[];
  writes: string[];
}

/** The table and the bucket. Both outlive the stack. */
export class Storage extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;

  constructor(scope: Construct, id: string, { ALLOWED_ORIGINS = [], RETENTION_DAYS }: Partial<Settings>) {
    super(scope, id);
    this.table = new Table(this, 'Table', {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      timeToLiveAttribute: 'expiresAt',
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });

    const expiry = (prefix: string, days: number) => ({ prefix, expiration: Duration.days(days) });
    const cors = [
      { allowedOrigins: ALLOWED_ORIGINS, allowedMethods: [HttpMethods.POST], allowedHeaders: ['*'], maxAge: 3600 },
      // A download is redirected from the API, after which a browser's origin is `null`. The link's signature guards it.
      {
        allowedOrigins: [...ALLOWED_ORIGINS, 'null'],
        allowedMethods: [HttpMethods.GET],
        allowedHeaders: ['*'],
        exposedHeaders: ['content-disposition'],
      },
    ];
    // Versioning stays off: a version would keep a file that its user has deleted.
    this.bucket = new Bucket(this, 'Bucket', {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      minimumTLSVersion: 1.2,
      cors: ALLOWED_ORIGINS.length > 0 ? cors : undefined,
      lifecycleRules: [
        expiry(PREFIXES.incoming, 1),
        expiry(PREFIXES.enrich, 1),
        { ...expiry(PREFIXES.exports, 1), abortIncompleteMultipartUploadAfter: Duration.days(1) },
        // A day after the rows, so that no live row points at a missing object.
        ...(RETENTION_DAYS ? [expiry(PREFIXES.data, RETENTION_DAYS + 1)] : []),
      ],
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    acknowledge(this.bucket, { S1: "Access logs would record download links, which hold the file's name." });
  }

  grant(grantee: IGrantable, { reads, writes }: ObjectAccess): void {
    const allow = (actions: string[], resourceArns: string[]) =>
      Grant.addToPrincipal({ grantee, actions, resourceArns });
    const under = (prefixes: string[]) => prefixes.map((prefix) => this.bucket.arnForObjects(`${prefix}*`));
    allow(
      TABLE_CALLS.map((call) => `dynamodb:${call}`),
      [this.table.tableArn],
    );
    // With a condition on the prefix, S3 would answer 403 for a missing object, and not 404.
    allow(['s3:ListBucket'], [this.bucket.bucketArn]);
    allow(['s3:GetObject'], under(reads));
    allow(['s3:PutObject'], under(writes));
    if (writes.includes(PREFIXES.exports)) allow(['s3:AbortMultipartUpload'], under([PREFIXES.exports]));
    // Whichever function finds that an upload was deleted removes all that is left of it.
    allow(['s3:DeleteObject'], under(Object.values(PREFIXES)));
  }
}
