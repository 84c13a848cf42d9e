import './no-eval.ts';
import './ui/theme.css';
import './ui/controls.css';
import './ui/readouts.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { ignoreStrayClicks } from './ui/double-clicks.ts';

ignoreStrayClicks();
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
