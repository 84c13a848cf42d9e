// Somebody else's project, with the packed tarball installed in it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };

const VERSIONS = { ...manifest.dependencies, ...manifest.devDependencies };

export type Consumer = Awaited<ReturnType<typeof createConsumer>>;

export async function createConsumer() {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-package-'));
  /** Gives the standard output, and throws unless the exit code is 0. */
  async function run(command: string, args: string[], env: Record<string, string> = {}, cwd = folder): Promise<string> {
    const running = promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } });
    return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
  }
  const install = (...packages: string[]) =>
    run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);

  await run('npm', ['pack', '--pack-destination', folder], {}, process.cwd());
  const [tarball] = readdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module' }));
  await install(`./${tarball}`);
  cpSync(join(folder, 'node_modules/dogear/examples'), join(folder, 'examples'), { recursive: true });

  return {
    folder,
    run,
    /** Runs an installed program, and never fetches one. */
    npx: (args: string[], env?: Record<string, string>) => run('npx', ['--no', '--', ...args], env),
    /** At the versions that Dogear is developed with. */
    addTools: (...names: (keyof typeof VERSIONS)[]) => install(...names.map((name) => `${name}@${VERSIONS[name]}`)),

    async serve() {
      const args = ['serve', '--port', '0', '--data', 'served'];
      const child = spawn('node_modules/.bin/dogear', args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
      const exited = once(child, 'exit');
      const close = () => {
        child.kill();
        return exited;
      };
      for await (const line of createInterface(child.stdout)) {
        const url = /^Ready on (\S+)/.exec(line)?.[1];
        if (url) return { url, close };
      }
      throw new Error('dogear serve ended before it was ready.');
    },

    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
