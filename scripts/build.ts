// Builds dist/: the package's JavaScript with its types, and the chat page. `npm run typecheck` does the checking.
import { execSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';

const run = (command: string) => execSync(command, { stdio: 'inherit' });

rmSync('dist', { recursive: true, force: true });
run('tsc --project tsconfig.build.json');
if (existsSync('web/vite.config.ts')) run('vite build web --outDir ../dist/web --emptyOutDir --logLevel warn');
