// The CDK app behind `npm run synth` and `npm run deploy`. Settings come from the environment.
import { App, CfnOutput, Stack, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { z } from 'zod';
import { DocumentOffload, type PageOptions } from '../lib/document-offload.ts';
import { checkSettings, settingsIn } from '../lib/settings.ts';

const pageSchema = z.object({
  PAGE_ENABLED: z.stringbool('PAGE_ENABLED: expected true or false').default(true),
  PAGE_DOMAIN: z.string().optional(),
  PAGE_CERTIFICATE_ARN: z.string().optional(),
  PAGE_WEB_ACL_ARN: z.string().optional(),
});

function pageOptions(): PageOptions | false {
  const { data, error } = pageSchema.safeParse(process.env);
  if (error) throw new Error(error.issues[0]?.message);
  const { PAGE_DOMAIN: domainName, PAGE_CERTIFICATE_ARN: certificateArn, PAGE_WEB_ACL_ARN: webAclArn } = data;
  return data.PAGE_ENABLED && { domainName, certificateArn, webAclArn };
}

const { CDK_OUTDIR = 'cdk.out', CDK_DEFAULT_REGION, AWS_REGION, DOGEAR_APP } = process.env;

try {
  const settings = checkSettings(settingsIn(process.env));
  const app = new App({ outdir: CDK_OUTDIR, autoSynth: false, analyticsReporting: false });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  const stack = new Stack(app, settings.DEPLOYMENT_NAME ?? 'Dogear', {
    description: 'Dogear: a chat backend for conversations with attachments',
    env: { region: CDK_DEFAULT_REGION ?? AWS_REGION },
  });
  const { url, dashboardUrl, alarmTopic, table, bucket, auth, page } = new DocumentOffload(stack, 'Offload', {
    settings,
    app: DOGEAR_APP,
    page: pageOptions(),
  });

  if (page) new CfnOutput(stack, 'PageUrl', { value: page.url });
  if (page && process.env.PAGE_DOMAIN) {
    new CfnOutput(stack, 'PageDnsTarget', { value: page.distribution.distributionDomainName });
  }
  if (page && auth) new CfnOutput(stack, 'InviteUser', { value: auth.inviteCommand });
  new CfnOutput(stack, 'ApiUrl', { value: url });
  new CfnOutput(stack, 'Dashboard', { value: dashboardUrl });
  new CfnOutput(stack, 'AlarmTopic', { value: alarmTopic.topicArn });
  new CfnOutput(stack, 'Table', { value: table.tableName });
  new CfnOutput(stack, 'Bucket', { value: bucket.bucketName });
  for (const [index, value] of auth?.firstUserCommands.entries() ?? []) {
    new CfnOutput(stack, `FirstUserStep${index + 1}`, { value });
  }
  console.error(`Synthesized ${stack.stackName} into ${app.synth().directory}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
