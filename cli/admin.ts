// An operator's commands. They work on the table and the bucket with the operator's own rights, so they need no user's token.
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { groupBy } from '../shared/documents/collections.ts';
import { exportPart, inventoryOf } from '../shared/http/export.ts';
import { deleteUser } from '../shared/ingest/deletion.ts';
import { range, sumOf } from '../shared/numbers.ts';
import { createServices, type Services } from '../shared/services.ts';
import { parseSettings } from '../shared/settings.ts';
import { userKeyOf } from '../shared/store/keys.ts';
import { collect } from '../shared/store/table.ts';
import { CommandError } from './failure.ts';
import type { CommandFlags } from './options.ts';
import { print, printJson, remark } from './terminal.ts';

interface AdminFlags extends CommandFlags {
  table?: string;
  bucket?: string;
}

async function withServices(flags: AdminFlags, work: (services: Services) => Promise<void>): Promise<void> {
  const { table: tableName, bucket: bucketName } = flags;
  if (tableName && bucketName) {
    const services = createServices({ settings: parseSettings({}), tableName, bucketName, write: remark });
    return work(services).finally(services.close);
  }
  if (tableName || bucketName) throw new CommandError('usage', 'Give both --table and --bucket, or neither.');
  const stack = await (await import('./start.ts')).startStack(flags, { resume: false });
  // A deletion's second pass waits only for Lambda invocations. This work is not one, so the queue is paused for it.
  stack.queues.cleanup.pause();
  try {
    await work(stack.services.chat);
    stack.queues.cleanup.resume();
    await stack.idle();
  } finally {
    await stack.close();
  }
}

/** Only a hash of each user's id is stored, so a row is named only where `subjects` has that id. */
export const spend = (subjects: string[], flags: AdminFlags & { days: number }) =>
  withServices(flags, async ({ store, now }) => {
    const since = new Date(now() - (flags.days - 1) * 86_400_000).toISOString().slice(0, 10);
    const days = (await collect(store.usageOfAll())).filter(({ day }) => day >= since);
    const names = new Map(subjects.map((subject) => [userKeyOf(subject), subject]));
    const users = [...groupBy(days, ({ user }) => user)]
      .map(([key, own]) => ({
        key,
        user: names.get(key),
        usd: sumOf(own, ({ microUsd = 0 }) => microUsd) / 1e6,
        uploadedBytes: sumOf(own, ({ uploadBytes = 0 }) => uploadBytes),
      }))
      .sort((a, b) => b.usd - a.usd);
    if (flags.json) return printJson({ since, users });
    print(`Since ${since} (UTC)`);
    for (const { key, user = key, usd, uploadedBytes } of users) {
      print(`${`$${usd.toFixed(4)}`.padStart(12)}  ${(uploadedBytes / 1e6).toFixed(1).padStart(9)} MB  ${user}`);
    }
  });

/** A mistyped id would otherwise look like a user who has nothing. */
async function existingInventory(services: Services, subject: string) {
  const inventory = await inventoryOf(services, userKeyOf(subject));
  if (inventory.holdings.length > 0) return inventory;
  throw new CommandError('usage', `Nothing is stored for ${subject}. A user's id is the "sub" of their token.`);
}

export const exportUser = (subject: string, flags: AdminFlags & { out: string }) =>
  withServices(flags, async (services) => {
    const inventory = await existingInventory(services, subject);
    await mkdir(flags.out, { recursive: true });
    const paths: string[] = [];
    for (const part of range(1, inventory.parts.length)) {
      const { url, filename } = await exportPart(services, userKeyOf(subject), inventory, part);
      const { ok, status, body } = await fetch(url);
      if (!ok || !body) throw new CommandError('failed', `The bucket answered ${status}.`);
      const path = join(flags.out, filename);
      // Every user's archive has the same name, so one must not overwrite another's.
      await body.pipeTo(Writable.toWeb(createWriteStream(path, { flags: 'wx', mode: 0o600 })));
      paths.push(path);
    }
    if (flags.json) printJson({ files: paths });
    else print(paths.join('\n'));
  });

export const removeUser = (subject: string, flags: AdminFlags & { yes?: boolean }) =>
  withServices(flags, async (services) => {
    const { holdings, parts } = await existingInventory(services, subject);
    const shared = holdings.filter(({ head }) => head.readers?.length).map(({ head }) => head.name);
    const lost = shared.length > 0 ? ` Others would lose these shared libraries: ${shared.join(', ')}.` : '';
    const held = `${subject} has ${holdings.length} conversations and libraries, with ${parts.flat().length} files.`;
    if (!flags.yes) throw new CommandError('usage', `${held}${lost} Give --yes to delete them for good.`);
    const outcome = await deleteUser(services, userKeyOf(subject));
    if (flags.json) printJson({ outcome });
    else print(outcome === 'removed' ? 'Deleted.' : 'The deletion stands. The rest will be removed through the queue.');
  });
