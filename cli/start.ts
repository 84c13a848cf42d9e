import type { LocalStack } from '../local/stack.ts';
import { SetupError, type StackOptions } from '../local/stack-options.ts';
import { parseSettings } from '../shared/settings.ts';
import { CommandError } from './failure.ts';
import type { StackFlags } from './options.ts';
import { remark } from './terminal.ts';

/** The local stack, as the flags and the environment describe it. */
export async function startStack(
  { data, model, app }: StackFlags,
  options: Partial<StackOptions>,
): Promise<LocalStack> {
  const settings = settingsOfEnvironment();
  const { startLocalStack } = await import('../local/stack.ts');
  try {
    const loader = app === undefined ? undefined : await import('../local/application.ts');
    const application = await loader?.loadApplication(app ?? '');
    const stack = await startLocalStack({ model, ...options, dataDir: data, settings, application });
    const { models, smallModel, tools } = stack.services.chat;
    // On AWS a turn would try again. Here the author is watching, and wants to know now.
    await tools().catch(async (error) => {
      await stack.close();
      throw loader?.badApplication(app ?? '', error.cause);
    });
    for (const warning of new Set([...models, smallModel].map(({ profile }) => profile.warning)))
      if (warning) remark(warning);
    return stack;
  } catch (error) {
    throw error instanceof SetupError ? new CommandError('usage', error.message) : error;
  }
}

export function settingsOfEnvironment() {
  try {
    return parseSettings(process.env);
  } catch (error) {
    throw new CommandError('usage', (error as Error).message);
  }
}
