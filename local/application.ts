import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createJiti } from 'jiti';
import { type Application, checkApplication } from '../shared/application.ts';
import { SetupError } from './stack-options.ts';

/** What is wrong with an application module, as one line that names its file. */
export function badApplication(path: string, error: unknown): SetupError {
  const message = error instanceof Error ? error.message : String(error);
  return new SetupError(`${path}: ${message.replace(/\s*\n\s*/g, ' ')}`, { cause: error });
}

/** Loads a TypeScript or JavaScript module, on any version of Node, and checks its default export. */
export async function loadApplication(path: string): Promise<Application> {
  try {
    if (!existsSync(path)) throw new Error('There is no such file.');
    const module = await createJiti(import.meta.url, { interopDefault: false }).import<{ default?: unknown }>(
      resolve(path),
    );
    return checkApplication(module.default);
  } catch (error) {
    throw badApplication(path, error);
  }
}
