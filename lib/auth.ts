import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import { AccountRecovery, FeaturePlan, Mfa, UserPool, type UserPoolClient } from 'aws-cdk-lib/aws-cognito';
import { Construct } from 'constructs';
import type { Settings } from '../shared/settings.ts';
import { acknowledge } from './acknowledge.ts';

/** The issuer for a deployment that brings none. Only an administrator can add users. */
export class Auth extends Construct {
  readonly userPool: UserPool;
  readonly client: UserPoolClient;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.userPool = new UserPool(this, 'Users', {
      selfSignUpEnabled: false,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      accountRecovery: AccountRecovery.EMAIL_ONLY,
      featurePlan: FeaturePlan.ESSENTIALS,
      mfa: Mfa.OPTIONAL,
      mfaSecondFactor: { otp: true, sms: false },
      passwordPolicy: {
        minLength: 12,
        requireLowercase: true,
        requireUppercase: true,
        requireDigits: true,
        requireSymbols: true,
      },
      // Stored data is keyed by the users' ids, so it would be out of reach without them.
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    this.client = this.userPool.addClient('Client', {
      authFlows: { userSrp: true, adminUserPassword: true },
      disableOAuth: true,
      preventUserExistenceErrors: true,
    });
    acknowledge(this.userPool, {
      COG2: 'Users can turn on a second factor. To require one takes an enrolment page, which is part of the client.',
      COG8: 'The Plus plan is billed from the first user. A deployment that needs it can bring its own pool.',
    });
  }

  get settings(): Pick<Settings, 'JWT_ISSUER' | 'JWT_AUDIENCE'> {
    return { JWT_ISSUER: this.userPool.userPoolProviderUrl, JWT_AUDIENCE: this.client.userPoolClientId };
  }

  /** Shell commands that make the user $EMAIL with the password $PASSWORD, and then print a bearer token. */
  get firstUserCommands(): string[] {
    const cognito = (command: string, options: string) =>
      `aws cognito-idp ${command} --region ${Stack.of(this).region} --user-pool-id ${this.userPool.userPoolId} ${options}`;
    return [
      cognito(
        'admin-create-user',
        '--username "$EMAIL" --message-action SUPPRESS ' +
          '--user-attributes "Name=email,Value=$EMAIL" Name=email_verified,Value=true',
      ),
      cognito('admin-set-user-password', '--username "$EMAIL" --password "$PASSWORD" --permanent'),
      cognito(
        'admin-initiate-auth',
        `--client-id ${this.client.userPoolClientId} --auth-flow ADMIN_USER_PASSWORD_AUTH ` +
          '--auth-parameters "USERNAME=$EMAIL,PASSWORD=$PASSWORD" --query AuthenticationResult.IdToken --output text',
      ),
    ];
  }
}
