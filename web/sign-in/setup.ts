// The same build serves the local stack and a deployment. Its server's config says which this is.
import { PAGE_CONFIG_FILE, type PageConfig } from '../../shared/page.ts';
import { localToken } from '../api/local.ts';
import type { Account } from './account.ts';

/** Filled in by `setUp`, before anything is shown. */
export const setup: { isLocal: boolean; account?: Account } = { isLocal: false };

/** Gives `false` if the browser is leaving to sign in. */
export async function setUp(): Promise<boolean> {
  const response = await fetch(`/${PAGE_CONFIG_FILE}`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const { isLocal, signIn }: PageConfig = await response.json();
  setup.isLocal = isLocal;
  if (!signIn) return true;
  const { Account } = await import('./account.ts');
  setup.account = new Account(signIn);
  return setup.account.start();
}

export const freshToken = (): Promise<string> => setup.account?.token() ?? localToken();
