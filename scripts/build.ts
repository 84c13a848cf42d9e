// Builds dist/: the package's JavaScript with its types, OCR's models and the chat page. `npm run typecheck` does the checking.
import { execSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { copyOcrModels } from '../lib/bundling/ocr-models.ts';

rmSync('dist', { recursive: true, force: true });
execSync('tsc --project tsconfig.build.json', { stdio: 'inherit' });
// npm sets this only when it first links the command, and the file has just been written anew.
chmodSync('dist/bin/dogear.js', 0o755);
copyOcrModels('dist/shared/documents/ocr');
execSync('npm run --silent build:page', { stdio: 'inherit' });
