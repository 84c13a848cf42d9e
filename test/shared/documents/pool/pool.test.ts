import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { createPool } from '../../../../shared/documents/pool/pool.ts';
import { range } from '../../../../shared/numbers.ts';
import type { Trouble } from './trouble.ts';

const options = { entry: new URL('./trouble.ts', import.meta.url), timeLimitMs: 30_000, memoryBytes: 400e6 };
const pool = createPool<Trouble>(1, options);
afterAll(() => pool.close());

function ownPool(size: number, overrides = {}) {
  const own = createPool<Trouble>(size, { ...options, ...overrides });
  onTestFinished(() => own.close());
  return own;
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, an orphan may stay a zombie.
    return !existsSync('/proc') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

function runParent(mode: string) {
  const script = fileURLToPath(new URL('./parent.ts', import.meta.url));
  const { stdout, stderr, status } = spawnSync(process.execPath, ['--import', 'tsx', script, mode], {
    encoding: 'utf8',
    timeout: 30_000,
  });
  return { pid: Number.parseInt(stdout, 10), output: stdout + stderr, status };
}

describe('a parser process', () => {
  it('sees none of the credentials, and serves job after job, refusals included', async () => {
    const { pid, env } = await pool.run('about');
    expect(env.filter((name) => name in process.env && !name.startsWith('__CF'))).toEqual([]);
    await expect(pool.run('refuse')).rejects.toMatchObject({ code: 'password_protected', message: 'It is locked.' });
    expect((await pool.run('about')).pid).toBe(pid);
  });

  it('keeps its whole heap within its memory, whatever sizes Lambda has given the parent', async () => {
    const added = ['--max-semi-space-size=150', '--max-old-space-size=2707'];
    process.execArgv.push(...added);
    onTestFinished(() => void process.execArgv.splice(-added.length));
    expect(await ownPool(1).run('heapLimit')).toBeLessThan(options.memoryBytes);
  });

  it("turns a library's error into broken_file without its words, and is then replaced", async () => {
    const { pid } = await pool.run('about');
    const error: any = await pool.run('fault').catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'broken_file', cause: { name: 'RangeError' } });
    expect(error.message + error.cause.message).not.toContain('secret');
    expect((await pool.run('about')).pid).not.toBe(pid);
  });

  it('does not blame a file for what an earlier one left behind', async () => {
    await pool.run('poison');
    expect(await pool.run('dieIfPoisoned')).toBe('alive');
  });

  it('is replaced once it is bloated', async () => {
    const { pid } = await pool.run('about');
    await pool.run('take', 170);
    expect((await pool.run('about')).pid).not.toBe(pid);
  });

  it('gets a file once for all the jobs about it, and never mistakes another for it', async () => {
    const [one, other, small] = [Buffer.alloc(9e6, 'one file'), Buffer.alloc(9e6, 'another'), Buffer.from('small')];
    const turns = [
      [one, false],
      [one, true],
      [other, false],
      [small, false],
      [small, true],
      [Buffer.alloc(0), false],
      [other, false],
    ] as const;
    for (const [file, isKnown] of turns) {
      const checksum = createHash('sha1').update(file).digest('hex');
      expect(await pool.run('inspect', file, 'a note')).toEqual({ checksum, note: 'a note', isKnown });
    }
  });

  it.each([
    ['hang', { timeLimitMs: 500 }, 'broken_file', /0.5 seconds/],
    ['runAway', {}, 'file_too_large', /400 MB/],
    ['exit', {}, 'broken_file', /crashed/],
  ] as const)('fails only the job that makes it %s', async (job, limits, code, message) => {
    const own = ownPool(1, limits);
    const [bad, next] = await Promise.allSettled([own.run(job), own.run('about')]);
    expect(bad).toMatchObject({ reason: { code, message: expect.stringMatching(message) } });
    expect(next.status).toBe('fulfilled');
  });

  it('that cannot start is our fault, not the file’s', async () => {
    const missing = ownPool(1, { entry: new URL('./missing.ts', import.meta.url) });
    await expect(missing.run('about')).rejects.toMatchObject({
      name: 'Error',
      message: 'The parser process did not start.',
    });
  });

  it('prints nothing, does not keep its parent alive, and keeps its time while the parent is frozen', async () => {
    const { pid, output, status } = runParent('freeze');
    expect({ output, status }).toEqual({ output: `${pid}\ndone\n`, status: 0 });
    await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
  });

  it('ends when its parent is killed, even in the middle of a hang', async () => {
    const { pid } = runParent('die');
    expect(pid).toBeGreaterThan(0);
    await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
  });
});

describe('a pool', () => {
  it('runs no more processes than its size, at low priority if asked, and leaves none when closed', async () => {
    const own = ownPool(2, { background: true });
    const answers = await Promise.all(range(1, 6).map(() => own.run('about')));
    const pids = [...new Set(answers.map(({ pid }) => pid))];
    expect(pids).toHaveLength(2);
    expect(answers[0]!.priority).toBeGreaterThanOrEqual(10);
    await own.close();
    expect(pids.filter(isRunning)).toEqual([]);
    await expect(own.run('about')).rejects.toThrow('closed');
  });

  it('lets no other job in between the jobs of one turn', async () => {
    const order: string[] = [];
    await Promise.all([
      pool.takeTurn(async (run) => {
        for (const name of ['first', 'second']) await run('about').then(() => order.push(name));
      }),
      pool.run('about').then(() => order.push('other')),
    ]);
    expect(order).toEqual(['first', 'second', 'other']);
  });
});
