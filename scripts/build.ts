// Builds dist/: the package's JavaScript with its types, and the chat page. `npm run typecheck` does the checking.
import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
execSync('tsc --project tsconfig.build.json', { stdio: 'inherit' });
execSync('vite build --config web/vite.config.ts --logLevel warn', { stdio: 'inherit' });
