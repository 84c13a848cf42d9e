// Who is signed in, and their tokens. The code flow with PKCE itself is oidc-client-ts's.
import { ErrorResponse, OidcClient, type User, UserManager, WebStorageStateStore } from 'oidc-client-ts';
import { create } from 'zustand';
import { type SignInConfig, signInScope } from '../../shared/page.ts';
import { forgetAllDrafts } from '../session/drafts.ts';

const HOME = `${location.origin}/`;

/** A token is renewed after this share of its lifetime. Some issuers date their tokens back by several minutes. */
const RENEWAL_SHARE = 0.75;

const REQUEST_SECONDS = 15;

/**
 * A write to the storage reaches other tabs a moment later than the release of a lock does. So a tab that has renewed
 * keeps the lock for this long, or the next one would read the spent refresh token and use it again.
 */
const STORAGE_LAG_MS = 500;

/** Set from a sign-out until the next sign-in. Without it, the page would go straight back to the issuer. */
const SIGNED_OUT_KEY = 'dogear.signed-out';

/** Whose drafts the tab's storage holds. */
const OWNER_KEY = 'dogear.owner';

/** The issuer's answers that no later try will change. */
const FINAL_ERRORS = /^(invalid_|unauthorized_client|access_denied|\w+_required)/;

interface AccountState {
  /** When a sign-in has `ended`, the page stays as it is, so that the user loses nothing by signing in again. */
  status: 'signed-in' | 'ended' | 'signing-out' | 'signed-out';
  name?: string;
}

const nameOf = ({ profile }: User): string =>
  profile.name ?? profile.email ?? profile.preferred_username ?? profile.sub;

/** All tabs share the tokens, and many issuers end a sign-in whose refresh token is used twice. */
const oneTabAtATime = <Result>(work: () => Promise<Result>) => navigator.locks.request('dogear.tokens', work);

function forgetDrafts(): void {
  forgetAllDrafts();
  sessionStorage.clear();
}

/** A tab's drafts outlast a sign-in, and the next one may be someone else's. */
function keepDraftsOnlyOf(userId: string | undefined): void {
  if (sessionStorage.getItem(OWNER_KEY) !== userId) forgetDrafts();
  if (userId) sessionStorage.setItem(OWNER_KEY, userId);
}

export class Account {
  readonly state = create<AccountState>(() => ({ status: 'signed-out' }));
  readonly #config: SignInConfig;
  readonly #manager: UserManager;
  /** Whose conversations this tab shows. It never sends anyone else's token. */
  #userId?: string;

  constructor(config: SignInConfig) {
    this.#config = config;
    this.#manager = new UserManager({
      authority: config.issuer,
      client_id: config.clientId,
      redirect_uri: HOME,
      // Tokens are shared, so that one sign-out reaches every tab, even one that is closed and later restored.
      userStore: new WebStorageStateStore({ store: localStorage }),
      stateStore: new WebStorageStateStore({ store: sessionStorage }),
      automaticSilentRenew: false,
      requestTimeoutInSeconds: REQUEST_SECONDS,
    });
  }

  /** Finds the user as the page loads. It gives `false` if the browser is leaving for the issuer instead. */
  async start(): Promise<boolean> {
    // Back can bring a page out of the browser's memory as it was before a sign-out.
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
    const isCallback = new URLSearchParams(location.search).has('state');
    // The tab that signed out may have been closed while it waited for its turn at the tokens.
    if (!isCallback && localStorage.getItem(SIGNED_OUT_KEY)) await this.#manager.removeUser();
    const user = isCallback ? await this.#finishSignIn() : await this.#manager.getUser();
    keepDraftsOnlyOf(user?.profile.sub);
    if (!user && localStorage.getItem(SIGNED_OUT_KEY)) return true;
    if (user) {
      localStorage.removeItem(SIGNED_OUT_KEY);
      this.#userId = user.profile.sub;
      this.state.setState({ status: 'signed-in', name: nameOf(user) });
      addEventListener('storage', () => this.#followOtherTabs());
      // An issuer that cannot be reached is reported by whichever request next needs a token.
      await this.token().catch(() => {});
    }
    // A new sign-in that is no good would only lead to another, for ever.
    if (isCallback || this.state.getState().status === 'signed-in') return true;
    await this.signIn();
    return false;
  }

  /** Leaves for the issuer, and comes back to the same conversation. */
  async signIn(): Promise<void> {
    const { scopes_supported } = await this.#manager.metadataService.getMetadata();
    await this.#manager.signinRedirect({
      scope: signInScope(this.#config, scopes_supported),
      state: location.hash,
      nonce: crypto.randomUUID(),
      // An issuer that cannot be signed out of would let the next person in as the last one.
      prompt: localStorage.getItem(SIGNED_OUT_KEY) ? 'login' : undefined,
      redirectMethod: 'replace',
    });
  }

  /** A token for one request, renewed first if it is about to expire. That never reloads the page. */
  async token(): Promise<string> {
    const stored = await this.#ownUser();
    const user = stored?.expired ? await oneTabAtATime(() => this.#renew()) : stored;
    const token = user?.[this.#config.token];
    if (token) return token;
    this.state.setState((state) => (state.status === 'signed-in' ? { ...state, status: 'ended' } : state));
    throw new Error('Sign in again to go on.');
  }

  /** The browser forgets the user first, whether or not the issuer can then be reached. */
  async signOut(): Promise<void> {
    this.#forgetUser();
    localStorage.setItem(SIGNED_OUT_KEY, 'yes');
    const user = await oneTabAtATime(async () => {
      const last = await this.#manager.getUser();
      await this.#manager.removeUser();
      return last;
    });
    const client = new OidcClient(this.#manager.settings, this.#manager.metadataService);
    if (user?.refresh_token) await client.revokeToken(user.refresh_token, 'refresh_token').catch(() => {});
    // Not every issuer can end its own session. A new load also clears what this one has in memory.
    location.replace(await this.#signOutUrl(client, user).catch(() => HOME));
  }

  async #signOutUrl(client: OidcClient, user: User | null): Promise<string> {
    const { issuer, clientId: client_id } = this.#config;
    // Cognito does not follow the standard here.
    if (/cognito-idp\./.test(issuer)) {
      const login = await client.metadataService.getAuthorizationEndpoint();
      return new URL(`/logout?${new URLSearchParams({ client_id, logout_uri: HOME })}`, login).href;
    }
    const request = { client_id, id_token_hint: user?.id_token, post_logout_redirect_uri: HOME };
    return (await client.createSignoutRequest(request)).url;
  }

  async #ownUser(): Promise<User | undefined> {
    const user = await this.#manager.getUser();
    return user && user.profile.sub === this.#userId ? user : undefined;
  }

  async #finishSignIn(): Promise<User> {
    const callback = location.href;
    history.replaceState(null, '', '/');
    const user = await this.#keep(await this.#manager.signinRedirectCallback(callback));
    history.replaceState(null, '', `/${user.state}`);
    return user;
  }

  /** Gives nothing where only a new sign-in will help. */
  async #renew(): Promise<User | undefined> {
    // Another request or tab may have renewed it meanwhile.
    const old = await this.#ownUser();
    if (!old?.expired) return old;
    if (!old.refresh_token) return undefined;
    let renewed: User | null = null;
    try {
      renewed = await this.#manager.signinSilent();
    } catch (cause) {
      const isFinal = cause instanceof ErrorResponse && FINAL_ERRORS.test(cause.error ?? '');
      if (!isFinal) throw new Error('The sign-in service cannot be reached. Try again.', { cause });
    }
    // An issuer need not renew the ID token with the access token.
    const kind = this.#config.token;
    if (renewed && renewed[kind] !== old[kind]) {
      await this.#keep(renewed);
      await new Promise((resolve) => setTimeout(resolve, STORAGE_LAG_MS));
      return renewed;
    }
    old.refresh_token = undefined;
    await this.#manager.storeUser(old);
    return undefined;
  }

  /** Stores new tokens with the time to renew them. That goes by their lifetime, since this clock may be wrong. */
  async #keep(user: User): Promise<User> {
    const idSeconds = user.profile.exp - user.profile.iat;
    const seconds = this.#config.token === 'id_token' ? idSeconds : (user.expires_in ?? idSeconds);
    user.expires_in = Math.ceil(seconds * RENEWAL_SHARE);
    await this.#manager.storeUser(user);
    return user;
  }

  async #followOtherTabs(): Promise<void> {
    if (!this.#userId) return;
    const user = await this.#ownUser();
    if (!user) {
      this.#forgetUser();
      location.replace('/');
    } else if (!user.expired) this.state.setState({ status: 'signed-in', name: nameOf(user) });
  }

  #forgetUser(): void {
    this.#userId = undefined;
    this.state.setState({ status: 'signing-out' }, true);
    forgetDrafts();
    // A request that fails before the page has gone puts its message back among the drafts.
    addEventListener('pagehide', forgetDrafts, { once: true });
  }
}
