import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Fn, RemovalPolicy, Stack, Token } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import {
  AllowedMethods,
  type BehaviorOptions,
  CachePolicy,
  Distribution,
  HeadersFrameOption,
  HeadersReferrerPolicy,
  OriginRequestPolicy,
  ResponseHeadersPolicy,
  S3OriginAccessControl,
  SecurityPolicyProtocol,
  ViewerProtocolPolicy,
} from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin, S3BucketOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import { LogGroup, type RetentionDays } from 'aws-cdk-lib/aws-logs';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, CacheControl, Source } from 'aws-cdk-lib/aws-s3-deployment';
import { Construct } from 'constructs';
import { BUILT_PAGE } from '../local/page.ts';
import { isIsolatedRegion } from '../shared/model/bedrock/regions.ts';
import { contentSecurityPolicy, PAGE_CONFIG_FILE, type PageConfig, signInConfigOf } from '../shared/page.ts';
import type { Settings } from '../shared/settings.ts';
import { acknowledge } from './acknowledge.ts';
import { STAGE } from './api.ts';

/** The longest silence that CloudFront allows an origin without a quota increase. */
const SILENCE = Duration.seconds(120);

export interface PageOptions {
  /** The page's own name, such as `chat.example.com`. It needs `certificateArn`, and a DNS record that you add. */
  readonly domainName?: string;
  /** An ACM certificate for that name, in us-east-1. */
  readonly certificateArn?: string;
  /** A WAF web ACL with the scope CLOUDFRONT. */
  readonly webAclArn?: string;
  /** The folder of a built page, in place of the one that comes with Dogear. */
  readonly folder?: string;
}

interface PageProps extends PageOptions {
  restApi: RestApi;
  /** The bucket of the users' files. */
  files: Bucket;
  /** These must name an issuer, be it the stack's own pool. */
  settings: Partial<Settings>;
  /** The issuer's origin, where that can be said without referring to the issuer. */
  issuerOrigin?: string;
  logRetention: RetentionDays;
}

/** Throws an error that names a bad option. CloudFormation would find most of these only after minutes. */
export function checkPageOptions(scope: Construct, options: PageOptions): void {
  const { domainName, certificateArn, webAclArn, folder = BUILT_PAGE } = options;
  const { region } = Stack.of(scope);
  const check = (name: string, value: string | undefined, pattern: RegExp, expected: string) => {
    if (value === undefined || Token.isUnresolved(value) || pattern.test(value)) return;
    throw new Error(`page: ${name}: expected ${expected}`);
  };
  if (isIsolatedRegion(region)) throw new Error(`page: it cannot be hosted in ${region}. Turn it off.`);
  if (!domainName !== !certificateArn) throw new Error('page: a domain name and a certificate go together');
  check('the domain name', domainName, /^[a-z\d-]+(\.[a-z\d-]+)+$/, 'one such as chat.example.com, in lower case');
  check('the certificate', certificateArn, /^arn:aws:acm:us-east-1:/, 'the ARN of an ACM certificate in us-east-1');
  check('the web ACL', webAclArn, /^arn:aws:wafv2:us-east-1:\d+:global\//, 'the ARN of one with the scope CLOUDFRONT');
  if (!existsSync(join(folder, 'index.html'))) throw new Error(`page: ${folder} has no index.html. Build the page.`);
}

/**
 * The origin from which the bucket of files takes the page's requests. The page's policy names that bucket, so the
 * bucket cannot name the distribution in turn. That costs nothing: signatures guard the bucket, and CORS does not.
 */
export const bucketOriginFor = ({ domainName }: PageOptions): string => `https://${domainName ?? '*.cloudfront.net'}`;

/** The chat page, from a private bucket behind CloudFront, with the API under the same origin. */
export class Page extends Construct {
  /** The address that users open. */
  readonly url: string;
  readonly distribution: Distribution;

  constructor(scope: Construct, id: string, props: PageProps) {
    super(scope, id);
    const { domainName, certificateArn, webAclArn } = props;
    const bucket = new Bucket(this, 'Bucket', {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.DESTROY,
      autoDeleteObjects: true,
    });
    const originAccessControl = new S3OriginAccessControl(this, 'Access', {
      originAccessControlName: this.#globalName,
    });
    const responseHeadersPolicy = this.#securityHeaders(props);

    // There are no error pages, since they would replace the API's own errors. The page's routes are in the fragment.
    this.distribution = new Distribution(this, 'Distribution', {
      comment: 'Dogear chat page',
      defaultRootObject: 'index.html',
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(bucket, { originAccessControl }),
        viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
        responseHeadersPolicy,
      },
      additionalBehaviors: { '/api/*': { ...apiBehavior(props.restApi), responseHeadersPolicy } },
      webAclId: webAclArn,
      ...(domainName &&
        certificateArn && {
          domainNames: [domainName],
          certificate: Certificate.fromCertificateArn(this, 'Certificate', certificateArn),
          minimumProtocolVersion: SecurityPolicyProtocol.TLS_V1_2_2021,
        }),
    });
    this.url = `https://${domainName ?? this.distribution.distributionDomainName}`;
    this.#publish(bucket, props);

    acknowledge(bucket, { S1: 'It holds only the public files of the page.' });
    acknowledge(this.distribution, {
      CFR1: 'Users sign in, and may travel.',
      CFR3: "CloudFront's log would record users' addresses, the paths that clients write, and codes of sign-ins.",
      ...(!webAclArn && { CFR2: 'A web ACL has a monthly price, so it is an option.' }),
      ...(!domainName && { CFR4: "The protocols of CloudFront's own name cannot be chosen. A domain gets TLS 1.2." }),
    });
  }

  /** CloudFront's names are shared by all of an account's regions, and CDK's own would be the same in each. */
  get #globalName(): string {
    return `Dogear-${Stack.of(this).region}-${this.node.addr.slice(-16)}`;
  }

  #securityHeaders({ files, settings, issuerOrigin }: PageProps): ResponseHeadersPolicy {
    const { JWT_ISSUER = '', SIGN_IN_ORIGINS = [] } = settings;
    const issuer = issuerOrigin ?? `https://${Fn.select(2, Fn.split('/', JWT_ISSUER))}`;
    const policy = contentSecurityPolicy(`https://${files.bucketRegionalDomainName}`, [issuer, ...SIGN_IN_ORIGINS]);
    const override = true;
    return new ResponseHeadersPolicy(this, 'Headers', {
      responseHeadersPolicyName: this.#globalName,
      securityHeadersBehavior: {
        contentSecurityPolicy: { contentSecurityPolicy: policy, override },
        contentTypeOptions: { override },
        frameOptions: { frameOption: HeadersFrameOption.DENY, override },
        referrerPolicy: { referrerPolicy: HeadersReferrerPolicy.STRICT_ORIGIN, override },
        strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override },
      },
      customHeadersBehavior: {
        customHeaders: [{ header: 'Cross-Origin-Opener-Policy', value: 'same-origin', override }],
      },
    });
  }

  /**
   * Scripts and styles have their hash in their names. They go first and are never removed, so no open page misses one.
   * The rest is never served stale, so a deployment needs no invalidation.
   */
  #publish(destinationBucket: Bucket, { folder = BUILT_PAGE, settings, logRetention }: PageProps): void {
    const logGroup = new LogGroup(this, 'Logs', { retention: logRetention, removalPolicy: RemovalPolicy.DESTROY });
    // With the default of 128 MB, the AWS CLI that does the copying runs out of memory.
    const common = { destinationBucket, prune: false, memoryLimit: 1024, logGroup };
    const config: PageConfig = { isLocal: false, signIn: signInConfigOf(settings) };
    const assets = new BucketDeployment(this, 'Assets', {
      ...common,
      sources: [Source.asset(join(folder, 'assets'), { exclude: ['metrics-page-*'] })],
      destinationKeyPrefix: 'assets',
      cacheControl: [CacheControl.maxAge(Duration.days(365)), CacheControl.immutable()],
    });
    const entry = new BucketDeployment(this, 'Entry', {
      ...common,
      sources: [Source.asset(folder, { exclude: ['assets'] }), Source.jsonData(PAGE_CONFIG_FILE, config)],
      cacheControl: [CacheControl.noCache()],
    });
    entry.node.addDependency(assets);

    acknowledge(entry.handlerRole.node.scope ?? entry, {
      IAM4: "CDK's own function, which copies the page into its bucket, needs to write its log.",
      IAM5: "CDK's own function reads CDK's assets, and writes any key of the page's bucket.",
      L1: "CDK chooses its own function's runtime.",
    });
  }
}

function apiBehavior({ restApiId, env, stack }: RestApi): BehaviorOptions {
  return {
    // Not `RestApiOrigin`, which refers to the stage. That would make a cycle, because the stage needs the chat
    // function, the function needs the pool's client, and the client needs the page's address.
    origin: new HttpOrigin(`${restApiId}.execute-api.${env.region}.${stack.urlSuffix}`, {
      originPath: `/${STAGE}`,
      readTimeout: SILENCE,
    }),
    viewerProtocolPolicy: ViewerProtocolPolicy.HTTPS_ONLY,
    allowedMethods: AllowedMethods.ALLOW_ALL,
    cachePolicy: CachePolicy.CACHING_DISABLED,
    originRequestPolicy: OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
    // Compression could hold a stream's chunks back.
    compress: false,
  };
}
