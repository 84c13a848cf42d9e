import { Fn, RemovalPolicy, Stack } from 'aws-cdk-lib';
import {
  AccountRecovery,
  CfnManagedLoginBranding,
  FeaturePlan,
  ManagedLoginVersion,
  Mfa,
  OAuthScope,
  UserPool,
  type UserPoolClient,
} from 'aws-cdk-lib/aws-cognito';
import { Construct } from 'constructs';
import type { Settings } from '../shared/settings.ts';
import { acknowledge } from './acknowledge.ts';

const NEW_USER = '--username "$EMAIL" --user-attributes "Name=email,Value=$EMAIL" Name=email_verified,Value=true';

const invitationTo = (pageUrl: string) => ({
  emailSubject: 'Your invitation to Dogear',
  emailBody: `Open ${pageUrl} and sign in as {username} with this temporary password:<br><br>{####}`,
});

/** The issuer for a deployment that brings none. Only an administrator can add users. */
export class Auth extends Construct {
  readonly userPool: UserPool;
  readonly client: UserPoolClient;
  /** Cognito's managed login, where there is a page that sends users to it. */
  readonly loginOrigin?: string;

  constructor(scope: Construct, id: string, pageUrl?: string) {
    super(scope, id);
    this.userPool = new UserPool(this, 'Users', {
      selfSignUpEnabled: false,
      userInvitation: pageUrl ? invitationTo(pageUrl) : undefined,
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
      preventUserExistenceErrors: true,
      ...(pageUrl
        ? {
            oAuth: {
              flows: { authorizationCodeGrant: true },
              scopes: [OAuthScope.OPENID, OAuthScope.EMAIL, OAuthScope.PROFILE],
              callbackUrls: [`${pageUrl}/`],
              logoutUrls: [`${pageUrl}/`],
            },
          }
        : { disableOAuth: true }),
    });
    if (pageUrl) this.loginOrigin = this.#addManagedLogin();
    acknowledge(this.userPool, {
      COG2: 'Users can turn on a second factor. To require one takes an enrolment page, which is part of the client.',
      COG8: 'The Plus plan is billed from the first user. A deployment that needs it can bring its own pool.',
    });
  }

  #addManagedLogin(): string {
    const { stackId, region } = Stack.of(this);
    // The prefix must be unique among all accounts, and the stack's id ends in a UUID.
    const domainPrefix = `dogear-${this.node.addr.slice(-8)}-${Fn.select(2, Fn.split('/', stackId))}`;
    const domain = this.userPool.addDomain('Domain', {
      cognitoDomain: { domainPrefix },
      managedLoginVersion: ManagedLoginVersion.NEWER_MANAGED_LOGIN,
    });
    // Without a branding, the login page answers 403.
    new CfnManagedLoginBranding(this, 'Branding', {
      userPoolId: this.userPool.userPoolId,
      clientId: this.client.userPoolClientId,
      useCognitoProvidedValues: true,
    }).node.addDependency(domain);
    // Not `domain.baseUrl()`: the pool's invitation names the page, so the page's policy cannot refer to the pool.
    return `https://${domainPrefix}.auth.${region}.amazoncognito.com`;
  }

  get issuerOrigin(): string {
    const { region, urlSuffix } = Stack.of(this);
    return `https://cognito-idp.${region}.${urlSuffix}`;
  }

  get settings(): Pick<Settings, 'JWT_ISSUER' | 'JWT_AUDIENCE'> {
    return { JWT_ISSUER: this.userPool.userPoolProviderUrl, JWT_AUDIENCE: this.client.userPoolClientId };
  }

  /** A shell command that mails $EMAIL the page's address and a temporary password. */
  get inviteCommand(): string {
    return this.#command('admin-create-user', `${NEW_USER} --desired-delivery-mediums EMAIL`);
  }

  /** Shell commands that make the user $EMAIL with the password $PASSWORD, and then print a bearer token. */
  get firstUserCommands(): string[] {
    return [
      this.#command('admin-create-user', `${NEW_USER} --message-action SUPPRESS`),
      this.#command('admin-set-user-password', '--username "$EMAIL" --password "$PASSWORD" --permanent'),
      this.#command(
        'admin-initiate-auth',
        `--client-id ${this.client.userPoolClientId} --auth-flow ADMIN_USER_PASSWORD_AUTH ` +
          '--auth-parameters "USERNAME=$EMAIL,PASSWORD=$PASSWORD" --query AuthenticationResult.IdToken --output text',
      ),
    ];
  }

  #command(name: string, options: string): string {
    return `aws cognito-idp ${name} --region ${Stack.of(this).region} --user-pool-id ${this.userPool.userPoolId} ${options}`;
  }
}
