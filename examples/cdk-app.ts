// Dogear inside a CDK app of your own, behind the user pool that you already have.
import { App, CfnOutput, Stack } from 'aws-cdk-lib';
import { UserPool } from 'aws-cdk-lib/aws-cognito';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { DocumentOffload } from 'dogear/cdk';

const stack = new Stack(new App(), 'SupportDesk', { env: { region: 'eu-west-1' } });
const staff = new UserPool(stack, 'Staff');

const dogear = new DocumentOffload(stack, 'Dogear', {
  settings: {
    JWT_ISSUER: staff.userPoolProviderUrl,
    JWT_AUDIENCE: staff.addClient('Web').userPoolClientId,
    ALLOWED_ORIGINS: ['https://desk.example.com'],
    CHAT_MODEL_ID: 'eu.anthropic.claude-sonnet-4-6',
    RETENTION_DAYS: 90,
  },
});

dogear.alarmTopic.addSubscription(new EmailSubscription('on-call@example.com'));
new CfnOutput(stack, 'ChatUrl', { value: `${dogear.url}/api/chat` });
