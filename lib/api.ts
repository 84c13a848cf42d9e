import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import {
  AccessLogField,
  AccessLogFormat,
  EndpointType,
  LambdaIntegration,
  LogGroupLogDestination,
  ResponseTransferMode,
  ResponseType,
  RestApi,
} from 'aws-cdk-lib/aws-apigateway';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { KEPT, PREFIXES } from '../shared/store/prefixes.ts';
import { acknowledge } from './acknowledge.ts';
import { type Backend, Handler } from './handler.ts';
import type { Model } from './models.ts';

export const STAGE = 'prod';

const TURN_TIMEOUT = Duration.minutes(10);

/** No path, query or header: the client writes those. */
const ACCESS_LOG = JSON.stringify({
  requestId: AccessLogField.contextRequestId(),
  method: AccessLogField.contextHttpMethod(),
  status: AccessLogField.contextStatus(),
  gatewayError: AccessLogField.contextErrorResponseType(),
  milliseconds: AccessLogField.contextResponseLatency(),
});

/** What API Gateway answers by itself, in the shape of the API's other errors. */
const GATEWAY_ERRORS = [
  [ResponseType.MISSING_AUTHENTICATION_TOKEN, 404, 'not_found', 'Every route is under /api.'],
  [ResponseType.REQUEST_TOO_LARGE, 413, 'request_too_large', 'The request is too large. Upload large files first.'],
  [ResponseType.THROTTLED, 429, 'too_many_requests', 'The API is past its request rate. Try again shortly.'],
  [ResponseType.DEFAULT_5XX, undefined, 'internal', 'Something went wrong on our side. Try again.'],
] as const;

export interface ApiProps {
  /** API Gateway's metrics go by this name, so two deployments must not share it. */
  name: string;
  models: Model[];
  app?: string;
  requestsPerSecond: number;
  createLoggingRole: boolean;
}

/** The chat Lambda behind a REST API that streams. The Lambda checks tokens and answers CORS itself. */
export class Api extends Construct {
  readonly function: LambdaFunction;
  readonly restApi: RestApi;

  constructor(scope: Construct, id: string, backend: Backend, props: ApiProps) {
    super(scope, id);
    this.function = new Handler(this, 'Handler', backend, {
      name: 'chat',
      timeout: TURN_TIMEOUT,
      objects: { reads: [...KEPT, PREFIXES.exports], writes: Object.values(PREFIXES) },
      models: props.models,
      app: props.app,
    }).function;

    const logs = new LogGroup(this, 'AccessLogs', {
      retention: backend.logRetention,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    this.restApi = new RestApi(this, 'Rest', {
      restApiName: props.name,
      // An edge endpoint drops a stream that is silent for 30 seconds.
      endpointTypes: [EndpointType.REGIONAL],
      // Not `*/*`, which would put requests into base64 and so use up a quarter of Lambda's 6 MB.
      binaryMediaTypes: ['image/*'],
      cloudWatchRole: props.createLoggingRole,
      deployOptions: {
        stageName: STAGE,
        accessLogDestination: new LogGroupLogDestination(logs),
        accessLogFormat: AccessLogFormat.custom(ACCESS_LOG),
        throttlingRateLimit: props.requestsPerSecond,
        throttlingBurstLimit: props.requestsPerSecond * 2,
      },
    });
    this.restApi.node.tryRemoveChild('Endpoint');

    const integration = new LambdaIntegration(this.function, {
      responseTransferMode: ResponseTransferMode.STREAM,
      // The Lambda's deadline comes first, so that it can still tell the client.
      timeout: TURN_TIMEOUT.plus(Duration.seconds(15)),
      allowTestInvoke: false,
    });
    this.restApi.root.addResource('api').addResource('{proxy+}').addMethod('ANY', integration);

    for (const [type, status, code, message] of GATEWAY_ERRORS) {
      this.restApi.addGatewayResponse(code, {
        type,
        statusCode: status?.toString(),
        // These bodies are constants, so any page may read them.
        responseHeaders: { 'Access-Control-Allow-Origin': "'*'" },
        templates: { 'application/json': JSON.stringify({ error: { code, message } }) },
      });
    }

    acknowledge(this.restApi, {
      APIG2: 'The Lambda validates every request against the schemas that also make the OpenAPI document.',
      APIG3: 'Requests are throttled and need a token. A web ACL has a monthly price, and can be added to the stage.',
      APIG4: 'The Lambda verifies the JWT, with the same code for Cognito, any other issuer and the local stack.',
      APIG6: 'Execution logs record paths, which the client writes. The access log has none.',
      COG4: 'The Lambda verifies the JWT, whose issuer need not be Cognito.',
      IAM4: "API Gateway's account-wide logging role takes the policy that AWS keeps for it.",
    });
  }
}
