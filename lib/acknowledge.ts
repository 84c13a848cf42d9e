import { Validations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';

/** Records, by rule of cdk-nag's AWS Solutions pack, why this construct is right to break it. */
export function acknowledge(construct: IConstruct, reasons: Record<string, string>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}
