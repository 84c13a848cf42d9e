// The CDK app behind `npm run synth` and `npm run deploy`. Settings come from the environment.
import { App, CfnOutput, Stack, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { DocumentOffload } from '../lib/document-offload.ts';
import { checkSettings, settingsIn } from '../lib/settings.ts';

const { CDK_OUTDIR = 'cdk.out', CDK_DEFAULT_REGION, AWS_REGION, DOGEAR_APP } = process.env;

try {
  const settings = checkSettings(settingsIn(process.env));
  const app = new App({ outdir: CDK_OUTDIR, autoSynth: false, analyticsReporting: false });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  const stack = new Stack(app, settings.DEPLOYMENT_NAME ?? 'Dogear', {
    description: 'Dogear: a chat backend for conversations with attachments',
    env: { region: CDK_DEFAULT_REGION ?? AWS_REGION },
  });
  const { url, dashboardUrl, alarmTopic, auth } = new DocumentOffload(stack, 'Offload', { settings, app: DOGEAR_APP });

  new CfnOutput(stack, 'ApiUrl', { value: url });
  new CfnOutput(stack, 'Dashboard', { value: dashboardUrl });
  new CfnOutput(stack, 'AlarmTopic', { value: alarmTopic.topicArn });
  for (const [index, value] of auth?.firstUserCommands.entries() ?? []) {
    new CfnOutput(stack, `FirstUserStep${index + 1}`, { value });
  }
  console.error(`Synthesized ${stack.stackName} into ${app.synth().directory}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
