// What `npm run synth` wrote.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import type { LambdaName } from '../../../lib/bundling/bundle.ts';

export const templatePath = join(inject('assembly'), 'Dogear.template.json');

export const resources: Record<string, any> = JSON.parse(readFileSync(templatePath, 'utf8')).Resources;

export const propertiesOf = (type: string): any[] =>
  Object.values(resources).flatMap(({ Type, Properties }) => (Type === type ? Properties : []));

/** The CORS rules of the bucket of files. */
export const CORSRules = propertiesOf('AWS::S3::Bucket').flatMap((bucket) => bucket.CorsConfiguration?.CorsRules ?? []);

export const assetFolder = (key: string): string => join(inject('assembly'), `asset.${key.replace('.zip', '')}`);

export function functionOf(name: LambdaName) {
  const [id, { Properties }] = Object.entries(resources).find(
    ([, resource]) => resource.Properties?.Description === `Dogear ${name}`,
  )!;
  const policy = propertiesOf('AWS::IAM::Policy').find(
    ({ Roles }) => Roles[0].Ref === Properties.Role['Fn::GetAtt'][0],
  );
  return {
    ...Properties,
    id,
    folder: assetFolder(Properties.Code.S3Key),
    statements: policy.PolicyDocument.Statement,
  };
}

export const ORIGIN: string = functionOf('chat').Environment.Variables.ALLOWED_ORIGINS;
