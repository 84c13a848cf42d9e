import { readFile, writeFile } from 'node:fs/promises';
import { type Endpoint, PortInUseError } from './loopback.ts';

/** Starts an endpoint on the port that `file` remembers, or else on a free one, which it remembers from then on. */
export async function onUsualPort<Started extends Endpoint>(
  file: string,
  start: (port: number) => Promise<Started>,
): Promise<Started> {
  const usual = Number(await readFile(file, 'utf8').catch(() => 0));
  const started = await start(isUserPort(usual) ? usual : 0).catch((error) => {
    if (error instanceof PortInUseError) return start(0);
    throw error;
  });
  await writeFile(file, new URL(started.url).port).catch(async (error) => {
    await started.close();
    throw error;
  });
  return started;
}

const isUserPort = (port: number) => Number.isInteger(port) && port >= 1024 && port <= 65_535;
