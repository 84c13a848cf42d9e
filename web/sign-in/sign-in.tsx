import './sign-in.css';
import { CircleAlert, LogOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/problem.tsx';
import type { Account } from './account.ts';

function describe(error: unknown): string {
  // `fetch` rejects with a TypeError, whose wording differs from browser to browser.
  if (error instanceof TypeError) return 'The server or the sign-in service cannot be reached.';
  return `You could not be signed in: ${error instanceof Error ? error.message : error}`;
}

function Doorstep({ children }: { children: ReactNode }) {
  return (
    <main className="doorstep">
      <title>Dogear</title>
      <h1 className="brand">
        <img src="/logo.svg" alt="" /> Dogear
      </h1>
      {children}
    </main>
  );
}

export function StartFailed({ error }: { error: unknown }) {
  return (
    <Doorstep>
      <Problem onRetry={() => location.reload()}>{describe(error)}</Problem>
    </Doorstep>
  );
}

/** Shows the chat only to someone who has signed in. */
export function SignInGate({ account, children }: { account: Account; children: ReactNode }) {
  const { status } = account.state();
  const [failure, setFailure] = useState<string>();
  const button = (label: string) => (
    <button type="button" className="button" onClick={() => account.signIn().catch((e) => setFailure(describe(e)))}>
      {label}
    </button>
  );

  if (status === 'signing-out')
    return (
      <Doorstep>
        <p role="status">Signing out…</p>
      </Doorstep>
    );
  if (status === 'signed-out') {
    return (
      <Doorstep>
        <p>You have signed out.</p>
        {failure && <Problem>{failure}</Problem>}
        {button('Sign in')}
      </Doorstep>
    );
  }
  return (
    <>
      {children}
      {status === 'ended' && (
        <div className="problem toast" role="alert">
          <CircleAlert />
          <p>{failure ?? 'Your sign-in has ended. What you have typed is kept.'}</p>
          {button('Sign in again')}
        </div>
      )}
    </>
  );
}

export function AccountRow({ account }: { account: Account }) {
  const { name } = account.state();
  return (
    <div className="account">
      <bdi className="truncated">{name}</bdi>
      <IconButton icon={LogOut} label="Sign out" onClick={() => account.signOut()} />
    </div>
  );
}
