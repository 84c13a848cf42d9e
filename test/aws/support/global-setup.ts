import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { TestProject } from 'vitest/node';
import { startMoto, startSeaweed } from './servers.ts';

declare module 'vitest' {
  interface ProvidedContext {
    servers: Record<string, string>;
    assembly: string;
  }
}

/** Starts the servers, and synthesizes the app where no bundle can find the checkout's node_modules. */
export default async function setup({ provide }: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'dogear-aws-'));
  const assembly = join(folder, 'assembly');
  const settings = { DOGEAR_APP: 'examples/app.ts', ALLOWED_ORIGINS: 'https://app.example.com', RETENTION_DAYS: '30' };
  const env = {
    ...settings,
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    CDK_OUTDIR: assembly,
    AWS_REGION: 'us-east-1',
  };
  const starting = [startMoto(folder), startSeaweed(folder)] as const;
  async function teardown() {
    await Promise.allSettled(starting.map(async (server) => (await server).close()));
    rmSync(folder, { recursive: true, force: true });
  }
  try {
    const [moto, seaweedfs] = await Promise.all([...starting, promisify(execFile)('npm', ['run', 'synth'], { env })]);
    provide('servers', { moto: moto.url, seaweedfs: seaweedfs.url });
    provide('assembly', assembly);
  } catch (error) {
    await teardown();
    throw error;
  }
  return teardown;
}
