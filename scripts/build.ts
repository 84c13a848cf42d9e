// Builds dist/: the package's JavaScript with its types, and the chat page. `npm run typecheck` does the checking.
import { execSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
execSync('tsc --project tsconfig.build.json', { stdio: 'inherit' });
// npm sets this only when it first links the command, and the file has just been written anew.
chmodSync('dist/bin/dogear.js', 0o755);
execSync('vite build --config web/vite.config.ts --logLevel warn', { stdio: 'inherit' });
