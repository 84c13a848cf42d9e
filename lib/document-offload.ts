import { Lazy, Stack } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { Settings } from '../shared/settings.ts';
import { Alarms } from './alarms.ts';
import { Api } from './api.ts';
import { attachApplication, bedrockModelsOf, warnOfModels } from './application.ts';
import { Auth } from './auth.ts';
import { Dashboards } from './dashboards.ts';
import { Ingest } from './ingest.ts';
import { embeddingModelsFor, modelOf, modelsFor } from './models.ts';
import { bucketOriginFor, checkPageOptions, Page, type PageOptions } from './page.ts';
import { saveQueries } from './saved-queries.ts';
import { checkNumbers, checkSettings, environmentOf } from './settings.ts';
import { Storage } from './storage.ts';

export type { PageOptions, Settings };

export interface DocumentOffloadProps {
  /** The settings, under the names of their environment variables. `DEPLOYMENT_NAME` defaults to the stack's name. */
  readonly settings?: Partial<Settings>;
  /** The path of an application module, with your own system prompt, tools and models. */
  readonly app?: string;
  /** Secrets that the module finds in `process.env`, under these names. */
  readonly appSecrets?: Record<string, ISecret>;
  /**
   * Also hosts the chat page, with sign-in.
   * @default false
   */
  readonly page?: boolean | PageOptions;
  /** @default RetentionDays.ONE_MONTH */
  readonly logRetention?: RetentionDays;
  /**
   * The API's steady rate, over all users. Bursts may reach twice as many.
   * @default 200
   */
  readonly requestsPerSecond?: number;
  /**
   * Files that are parsed at once, and as many that are enriched, so that uploads leave concurrency for chat.
   * @default 50
   */
  readonly uploadConcurrency?: number;
  /**
   * The model spend in one hour that rings an alarm.
   * @default 50
   */
  readonly hourlySpendAlarmUsd?: number;
  /**
   * API Gateway writes access logs through one role for the whole region. `false` keeps the one that is set already.
   * @default true
   */
  readonly createApiLoggingRole?: boolean;
}

/** The whole backend: storage, the upload pipeline, the streaming API, sign-in, dashboards and alarms. */
export class DocumentOffload extends Construct {
  /** The address to which `/api/…` is appended. */
  readonly url: string;
  readonly dashboardUrl: string;
  readonly restApi: RestApi;
  readonly table: Table;
  readonly bucket: Bucket;
  readonly functions: Record<'chat' | 'uploadComplete' | 'uploadEnrich', LambdaFunction>;
  readonly alarmTopic: Topic;
  /** The Cognito pool, unless the settings name another issuer. */
  readonly auth?: Auth;
  /** The chat page, if it was asked for. */
  readonly page?: Page;

  constructor(scope: Construct, id: string, props: DocumentOffloadProps = {}) {
    super(scope, id);
    const settings = checkSettings(props.settings ?? {});
    const { requestsPerSecond, uploadConcurrency, hourlySpendAlarmUsd } = checkNumbers(props);
    const deployment = settings.DEPLOYMENT_NAME ?? Stack.of(this).stackName;
    const listed = props.app === undefined ? undefined : bedrockModelsOf(props.app);
    const models = modelsFor(this, { ...settings, ...(listed?.[0] && { CHAT_MODEL_ID: listed[0].id }) });
    const helpers = [models.small, ...embeddingModelsFor(settings)];
    const chatModels = listed ?? [{ id: models.chat.id }];
    warnOfModels(this, [
      ...chatModels,
      ...(settings.DOCUMENT_DIGEST_MODEL_ID ? [{ id: settings.DOCUMENT_DIGEST_MODEL_ID }] : []),
    ]);

    const page = props.page === true ? {} : props.page || undefined;
    if (page) checkPageOptions(this, page);
    // The pool must know the page's address, and the page is made last because it needs everything else.
    const pageUrl = page && Lazy.string({ produce: () => this.page?.url });
    this.auth = settings.JWT_ISSUER ? undefined : new Auth(this, 'Auth', pageUrl);
    const origins = [...(settings.ALLOWED_ORIGINS ?? []), ...(page ? [bucketOriginFor(page)] : [])];
    const storage = new Storage(this, 'Storage', { ...settings, ALLOWED_ORIGINS: [...new Set(origins)] });
    const environment = environmentOf({
      ...settings,
      ...this.auth?.settings,
      CHAT_MODEL_ID: models.chat.id,
      DOCUMENT_DIGEST_MODEL_ID: models.small.id,
      DEPLOYMENT_NAME: deployment,
    });
    const backend = { storage, environment, logRetention: props.logRetention ?? RetentionDays.ONE_MONTH };
    const ingest = new Ingest(this, 'Ingest', backend, { models: helpers, maxConcurrency: uploadConcurrency });
    const api = new Api(this, 'Api', backend, {
      name: deployment,
      app: props.app,
      models: [...chatModels.map(({ id }) => modelOf(id)), ...helpers],
      requestsPerSecond,
      createLoggingRole: props.createApiLoggingRole ?? true,
    });
    if (props.app !== undefined) attachApplication(api.function, props.appSecrets);
    this.functions = {
      chat: api.function,
      uploadComplete: ingest.complete.function,
      uploadEnrich: ingest.enrich.function,
    };

    if (page) {
      const login = this.auth?.loginOrigin && { SIGN_IN_ORIGINS: [this.auth.loginOrigin] };
      this.page = new Page(this, 'Page', {
        ...page,
        restApi: api.restApi,
        files: storage.bucket,
        settings: { ...settings, ...this.auth?.settings, ...login },
        issuerOrigin: this.auth?.issuerOrigin,
        logRetention: backend.logRetention,
      });
    }

    const { topic, alarms } = new Alarms(this, 'Alarms', {
      deployment,
      api,
      ingest,
      hourlySpendUsd: hourlySpendAlarmUsd,
    });
    const dashboards = new Dashboards(this, 'Dashboards', { deployment, alarms });
    const logGroups = Object.values(this.functions).map(({ logGroup }) => logGroup);
    saveQueries(dashboards, deployment, logGroups);

    this.url = api.restApi.url.replace(/\/$/, '');
    this.dashboardUrl = dashboards.overviewUrl;
    this.restApi = api.restApi;
    this.table = storage.table;
    this.bucket = storage.bucket;
    this.alarmTopic = topic;
  }
}
