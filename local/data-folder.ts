import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPrivateFolder } from './private-folder.ts';

export class FolderInUseError extends Error {}

const urlFile = (dataDir: string) => join(dataDir, 'server.url');

/** Takes the folder for this process alone. */
export async function holdDataFolder(dataDir: string): Promise<{ close(): Promise<void> }> {
  createPrivateFolder(dataDir);
  const { Level } = await import('level');
  // An empty LevelDB is a lock that the operating system releases, however the process ends.
  const lock = new Level(join(dataDir, 'lock'));
  await lock.open().catch(({ cause }) => {
    if (cause.code !== 'LEVEL_LOCKED') throw cause;
    throw new FolderInUseError(
      `Another Dogear holds the data folder ${dataDir}. Stop it, or pick another with --data.`,
    );
  });
  const withdrawUrl = () => rmSync(urlFile(dataDir), { force: true });
  withdrawUrl();
  return {
    close() {
      withdrawUrl();
      return lock.close();
    },
  };
}

/** Tells commands that find the folder held where its server is. */
export const announceServer = (dataDir: string, url: string): void => writeFileSync(urlFile(dataDir), url);

export const announcedServer = (dataDir: string): string | undefined =>
  existsSync(urlFile(dataDir)) ? readFileSync(urlFile(dataDir), 'utf8') : undefined;
