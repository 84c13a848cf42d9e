import type { LocalStack, StackOptions } from '../local/stack.ts';
import { parseSettings } from '../shared/settings.ts';
import { CommandError } from './failure.ts';
import type { StackFlags } from './options.ts';

/** The local stack, as the flags and the environment describe it. */
export async function startStack({ data, model }: StackFlags, options: Partial<StackOptions>): Promise<LocalStack> {
  const settings = settingsOfEnvironment();
  const { startLocalStack } = await import('../local/stack.ts');
  return startLocalStack({ ...options, dataDir: data, model, settings });
}

function settingsOfEnvironment() {
  try {
    return parseSettings(process.env);
  } catch (error) {
    throw new CommandError('usage', (error as Error).message);
  }
}
