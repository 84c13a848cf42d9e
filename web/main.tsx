import './no-eval.ts';
import './ui/theme.css';
import './ui/controls.css';
import './ui/readouts.css';
import './ui/manage.css';
import { type ReactNode, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { setUp, setup } from './sign-in/setup.ts';
import { SignInGate, StartFailed } from './sign-in/sign-in.tsx';
import { ignoreStrayClicks } from './ui/double-clicks.ts';

async function firstView(): Promise<ReactNode> {
  try {
    if (!(await setUp())) return null;
  } catch (error) {
    return <StartFailed error={error} />;
  }
  return setup.account ? (
    <SignInGate account={setup.account}>
      <App />
    </SignInGate>
  ) : (
    <App />
  );
}

ignoreStrayClicks();
// Not a top-level await: the sign-in code is loaded on demand, and imports from this chunk.
void firstView().then((view) =>
  createRoot(document.getElementById('root') as HTMLElement).render(<StrictMode>{view}</StrictMode>),
);
