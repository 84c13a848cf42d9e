import { BUSY, ModelError, type ModelErrorKind, refusalKindOf } from '../model.ts';

export interface Diagnosis {
  /** A fixed word for the log, which never holds Bedrock's own message. */
  reason: string;
  /** What the operator should do. */
  remedy: string;
}

/** Bedrock gives several of these the same error type, so only its message tells them apart. The first match wins. */
const DIAGNOSES: (Diagnosis & { pattern: RegExp })[] = [
  {
    reason: 'no_payment_method',
    pattern: /INVALID_PAYMENT_INSTRUMENT|valid payment instrument/i,
    remedy: 'Add a payment method that AWS Marketplace accepts to the account.',
  },
  {
    reason: 'no_subscription',
    pattern: /aws-marketplace:|Marketplace subscription/i,
    remedy: 'Call the model once as a user who may subscribe in AWS Marketplace, and wait two minutes.',
  },
  {
    reason: 'no_use_case_form',
    pattern: /use case details/i,
    remedy: "Send Anthropic's use-case form from the Bedrock console, and wait 15 minutes.",
  },
  {
    reason: 'no_permission',
    pattern: /is not authorized to perform/i,
    remedy: 'Allow the role to invoke this model, and check that no service control policy denies it.',
  },
  {
    reason: 'account_not_admitted',
    pattern: /not available for this account|^Operation not allowed|don.t have access to the model/i,
    remedy: 'Ask AWS Support to give the account access to this model, or choose another.',
  },
  {
    reason: 'model_retired',
    pattern: /marked by provider as Legacy|reached the end of its life/i,
    remedy: 'The model has been retired. Choose a current one.',
  },
  {
    reason: 'needs_inference_profile',
    pattern: /on-demand throughput isn.t supported/i,
    remedy: 'Name the model by an inference profile, whose id starts with "global." or a geography such as "us.".',
  },
  {
    reason: 'unknown_model',
    pattern: /model identifier is invalid/i,
    remedy: 'Check the id of the model, and that this region offers it.',
  },
  {
    reason: 'bad_credentials',
    pattern: /security token included in the request|Could not load credentials|signature we calculated/i,
    remedy: 'Log in to AWS again, or set valid credentials.',
  },
  {
    reason: 'daily_token_quota',
    pattern: /tokens per day/i,
    remedy: "The account's daily token quota is used up. Wait for it, or raise it in Service Quotas.",
  },
];

export const diagnose = ({ message }: Error): Diagnosis | undefined =>
  DIAGNOSES.find(({ pattern }) => pattern.test(message));

const THROTTLED = /^(Throttling|ServiceUnavailable|ModelNotReady|ServiceQuotaExceeded)/i;
const TRANSIENT = /^(InternalServer|ModelStreamError|ModelTimeout|TimeoutError)/i;

function kindOf(error: Error): ModelErrorKind {
  if (/^ValidationException$/i.test(error.name)) return refusalKindOf(error.message);
  if (THROTTLED.test(error.name)) return 'throttled';
  // Node's own errors, such as that of a connection that was reset, have a code.
  return TRANSIENT.test(error.name) || 'code' in error ? 'transient' : 'permanent';
}

/** Most of Bedrock's messages name accounts and roles, so the user gets the error's type and our own remedy. */
export function modelErrorOf(cause: Error, requestId?: string): ModelError {
  const diagnosis = diagnose(cause);
  const options = { cause, logFields: { reason: diagnosis?.reason, ...(requestId && { requestId }) } };
  if (diagnosis) return new ModelError('permanent', `The model failed (${cause.name}). ${diagnosis.remedy}`, options);
  const kind = kindOf(cause);
  if (kind === 'throttled') return new ModelError(kind, BUSY, options);
  const isRefusal = kind === 'overflow' || kind === 'invalid';
  const message = isRefusal ? `The model refused the request: ${cause.message}` : `The model failed (${cause.name}).`;
  return new ModelError(kind, message, options);
}
