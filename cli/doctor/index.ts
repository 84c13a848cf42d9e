import { isSecure } from '../../shared/http/issuer-keys.ts';
import { CommandError } from '../failure.ts';
import { settingsOfEnvironment } from '../start.ts';
import { print } from '../terminal.ts';
import type { Target } from './deployment.ts';
import { Report } from './report.ts';

function targetAt(given: string): Target {
  if (!URL.canParse(given) || !isSecure(given)) {
    throw new CommandError('usage', "Expected the stack's PageUrl or ApiUrl, which start with https://.");
  }
  // An argument would be seen by everyone on the machine, and stay in the shell's history.
  const token = process.env.DOGEAR_TOKEN?.trim();
  if (!token)
    throw new CommandError('usage', "Set DOGEAR_TOKEN to a user's token. docs/deploy.md says how to get one.");
  const { origin, pathname } = new URL(given);
  const address = origin + pathname.replace(/(\/api)?\/*$/, '');
  return { address, token, origins: settingsOfEnvironment().ALLOWED_ORIGINS };
}

async function applicationAt(path: string | undefined) {
  if (!path) return undefined;
  const { loadApplication } = await import('../../local/application.ts');
  return loadApplication(path).catch((error) => {
    throw new CommandError('usage', error.message);
  });
}

/** Checks this shell's account or, given an address, the deployment there. */
export async function doctor(address: string | undefined, flags: { app?: string }): Promise<void> {
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  const report = new Report({ print, interrupted: interruption.signal });
  // Ctrl+C must still leave time to delete the conversation.
  process.on('SIGINT', interrupt);
  try {
    if (address === undefined) {
      const application = await applicationAt(flags.app ?? process.env.DOGEAR_APP);
      await (await import('./account.ts')).checkAccount(report, process.env, application);
    } else {
      const target = targetAt(address);
      await (await import('./deployment.ts')).checkDeployment(report, target);
    }
  } finally {
    process.off('SIGINT', interrupt);
  }

  if (interruption.signal.aborted) throw new CommandError('stopped', 'The checks were stopped.');
  const failed = report.results.filter(({ status }) => status === 'failed');
  if (failed.length > 0) throw new CommandError('failed', `Failed: ${failed.map(({ name }) => name).join(', ')}.`);
  print('No check failed.');
}
