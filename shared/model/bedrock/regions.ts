// Which of the default models a region can call. Synthesis and `dogear doctor` must agree on that.
import { DEFAULT_MODELS } from '../../settings.ts';

/** The regions from which each geography's profile of the default small model can be called. */
export const GEOGRAPHIES = {
  us: ['us-east-1', 'us-east-2', 'us-west-2'],
  eu: ['eu-central-1', 'eu-north-1', 'eu-south-1', 'eu-south-2', 'eu-west-1', 'eu-west-3'],
  apac: ['ap-northeast-1', 'ap-northeast-2', 'ap-south-1', 'ap-southeast-1', 'ap-southeast-2'],
};

/** GovCloud, China and the European Sovereign Cloud have neither global profiles nor the usual CloudFront. */
export const isIsolatedRegion = (region: string): boolean => /^(us-gov|cn|eusc)-/.test(region);

export function defaultChatModelIn(region: string): string {
  if (!isIsolatedRegion(region)) return DEFAULT_MODELS.CHAT_MODEL_ID;
  throw new Error(`CHAT_MODEL_ID: the default is a global profile, which ${region} cannot call. Name a model.`);
}

export function defaultSmallModelIn(region: string): string {
  const [geography] = Object.entries(GEOGRAPHIES).find(([, regions]) => regions.includes(region)) ?? [];
  // Falling back to another geography would move users' documents there unasked.
  if (!geography) throw new Error(`DOCUMENT_DIGEST_MODEL_ID: the default has no profile in ${region}. Name a model.`);
  return DEFAULT_MODELS.DOCUMENT_DIGEST_MODEL_ID.replace(/^\w+/, geography);
}
