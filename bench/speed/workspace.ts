import { type ChildProcess, execSync, type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { InputFile } from '../inputs/documents.ts';
import type { Call } from './calls.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Program {
  child: ChildProcess;
  /** Its calls to AWS since this was last asked. */
  takeCalls(): Call[];
  /** Settles with its exit code. */
  ended: Promise<number | null>;
  stop(): Promise<unknown>;
}

/** A temporary folder with a fresh build, so that what is measured is compiled code, with no loader in the way. */
export class Workspace {
  readonly #folder = mkdtempSync(join(tmpdir(), 'dogear-bench-'));
  readonly #programs: Program[] = [];

  build(): void {
    symlinkSync(join(ROOT, 'node_modules'), join(this.#folder, 'node_modules'), 'junction');
    copyFileSync(join(ROOT, 'package.json'), join(this.#folder, 'package.json'));
    execSync(`npx tsc --noCheck --declaration false --outDir "${this.compiled('')}"`, { cwd: ROOT, stdio: 'inherit' });
  }

  compiled(path: string): string {
    return join(this.#folder, 'dist', path);
  }

  newFolder(): string {
    return mkdtempSync(join(this.#folder, 'scratch-'));
  }

  /** Gives the path. */
  save({ name, bytes }: InputFile): string {
    const path = join(this.newFolder(), name);
    writeFileSync(path, bytes);
    return path;
  }

  /** Starts Node with the probe, and with none of the user's settings or credentials. */
  launch(args: string[], stdio: StdioOptions, variables: Record<string, string> = {}): Program {
    const callsFile = this.save({ name: 'calls.jsonl', bytes: new Uint8Array() });
    // Parser processes inherit Node's arguments but not its environment, and they make no calls.
    const probe = `--import=${pathToFileURL(this.compiled('bench/speed/probe.js'))}`;
    const env = { ...variables, NODE_OPTIONS: probe, BENCH_CALLS_FILE: callsFile, AWS_EC2_METADATA_DISABLED: 'true' };
    const child = spawn(process.execPath, args, { env, stdio });
    const ended = once(child, 'close').then(([code]) => code);
    const program: Program = {
      child,
      ended,
      takeCalls() {
        const lines = readFileSync(callsFile, 'utf8').match(/.+/g) ?? [];
        writeFileSync(callsFile, '');
        return lines.map((line) => JSON.parse(line));
      },
      stop() {
        child.kill('SIGKILL');
        return ended;
      },
    };
    this.#programs.push(program);
    return program;
  }

  async stopPrograms(): Promise<void> {
    await Promise.all(this.#programs.splice(0).map((program) => program.stop()));
  }

  async close(): Promise<void> {
    await this.stopPrograms();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
