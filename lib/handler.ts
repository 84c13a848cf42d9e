import { AssetHashType, type Duration, RemovalPolicy } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, type RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { acknowledge } from './acknowledge.ts';
import { bundle, type LambdaName, sourceFolderOf } from './bundling/bundle.ts';
import { grantInvoke, type Model } from './models.ts';
import type { ObjectAccess, Storage } from './storage.ts';

/**
 * Each function may have to open the largest file in two parser processes at once. This also buys nearly two cores,
 * and is the most that a new account may ask for.
 */
const MEMORY_MB = 3008;

/** What the three functions have in common. */
export interface Backend {
  storage: Storage;
  environment: Record<string, string>;
  logRetention: RetentionDays;
}

export interface HandlerProps {
  name: LambdaName;
  timeout: Duration;
  objects: ObjectAccess;
  models: Model[];
  /** The path of an application module to bundle. */
  app?: string;
}

/** One Lambda with its bundle, its log group, and a role that allows only the calls that it makes. */
export class Handler extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, { storage, environment, logRetention }: Backend, props: HandlerProps) {
    super(scope, id);
    const { name, timeout } = props;
    const logGroup = new LogGroup(this, 'Logs', { retention: logRetention, removalPolicy: RemovalPolicy.DESTROY });
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    storage.grant(role, props.objects);
    for (const model of props.models) grantInvoke(role, model);
    acknowledge(role, {
      IAM5: "The wildcards are the keys in a folder of the bucket, and the regions to which a model's profile routes.",
    });

    this.function = new LambdaFunction(this, 'Function', {
      description: `Dogear ${name}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.X86_64,
      code: codeOf(name, props.app),
      handler: 'index.handler',
      memorySize: MEMORY_MB,
      timeout,
      role,
      logGroup,
      environment: {
        ...environment,
        TABLE_NAME: storage.table.tableName,
        BUCKET_NAME: storage.bucket.bucketName,
        AWS_EMF_ENVIRONMENT: 'Lambda',
      },
    });
    acknowledge(this.function, { L1: 'The bundles are tested on Node 24, a supported long-term release.' });
  }
}

function codeOf(name: LambdaName, app?: string): Code {
  const tryBundle = (folder: string) => {
    bundle(name, folder, app);
    return true;
  };
  return Code.fromAsset(sourceFolderOf(name), {
    assetHashType: AssetHashType.OUTPUT,
    // CDK asks for an image, but uses it only when local bundling declines, which this never does.
    // It reuses a bundle whose options it has seen before, so those must name the application.
    bundling: { image: Runtime.NODEJS_24_X.bundlingImage, local: { tryBundle }, environment: { APP: app ?? '' } },
  });
}
