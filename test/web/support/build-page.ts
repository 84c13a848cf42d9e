import { execSync } from 'node:child_process';

/** In a process of its own, since under Vitest's NODE_ENV Vite would bundle React's development build. */
export default function buildPage(): void {
  execSync('npx vite build web --logLevel warn', { stdio: 'inherit', env: { ...process.env, NODE_ENV: 'production' } });
}
