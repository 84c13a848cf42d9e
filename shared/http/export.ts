// All that a user has, as zip archives. They are written to the bucket, since no Lambda can return gigabytes.
import pMap, { pMapIterable } from 'p-map';
import { transcriptOf } from '../chat/transcript.ts';
import { groupBy } from '../documents/collections.ts';
import { DogearError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';
import { type Head, isLive, labelOf } from '../store/head.ts';
import { isLibrary, libraryIdOf } from '../store/keys.ts';
import type { ConversationStore } from '../store/store.ts';
import { collect } from '../store/table.ts';
import { liveUploads, type ReadyUpload, type Uploads } from '../store/uploads.ts';
import { isoDate } from './routing.ts';
import type { ExportLink } from './schemas.ts';
import { uiMessagesOf } from './ui/messages.ts';

/** The originals in one archive. It must be written before a gateway gives up on a silent request. */
const PART_BYTES = 2e9;

/** Each original takes a call, however small it is. */
const PART_FILES = 20_000;

/** An original is held whole while it is packed, and may have 100 MB. So only small ones are fetched many at a time. */
const SMALL_BYTES = 4e6;
const HELD_AT_ONCE = { small: 32, large: 2 };

/** A conversation or a library, with its files. */
interface Holding {
  store: ConversationStore;
  head: Head;
  uploads: Uploads;
}

interface Original {
  holding: Holding;
  upload: ReadyUpload;
}

export interface Inventory {
  holdings: Holding[];
  /** The originals of each archive. There is always one, and the first also has every conversation's messages. */
  parts: Original[][];
}

/** Oldest first, so that a new file does not move an older one into another archive. */
export async function inventoryOf({ store }: Services, user: string, partBytes = PART_BYTES): Promise<Inventory> {
  const { conversations, libraries } = store.user(user);
  async function holdingOf(head: Head): Promise<Holding> {
    const own = store.conversation({ user, conversationId: head.conversationId });
    return { store: own, head, uploads: head.uploadIds ? await own.uploads.all() : new Map() };
  }
  const heads = (await Promise.all([conversations(), libraries()])).flat().filter(isLive);
  const holdings = await pMap(heads, holdingOf, { concurrency: 50 });
  const originals = holdings.flatMap((holding) =>
    liveUploads(holding.uploads).flatMap((upload) => (upload.status === 'ready' ? { holding, upload } : [])),
  );
  const parts: Original[][] = [[]];
  let room = partBytes;
  for (const original of originals.sort((a, b) => a.upload.createdAt - b.upload.createdAt)) {
    if ((original.upload.size > room && room < partBytes) || parts.at(-1)?.length === PART_FILES) {
      parts.push([]);
      room = partBytes;
    }
    parts.at(-1)?.push(original);
    room -= original.upload.size;
  }
  return { holdings, parts };
}

/** Writes one archive, counted from 1, and gives a link to it that lasts a minute. */
export async function exportPart(
  services: Services,
  user: string,
  inventory: Inventory,
  part: number,
): Promise<ExportLink> {
  const parts = inventory.parts.length;
  if (part > parts) throw new DogearError('not_found', `There is no such part. The export has ${parts}.`);
  const { makeZip } = await import('client-zip');
  const { exports } = services.store.user(user);
  await exports.put(part, makeZip(entriesOf(services, inventory, part)));
  const filename = parts > 1 ? `dogear-export-${part}-of-${parts}.zip` : 'dogear-export.zip';
  return { url: await exports.link(part, filename), filename, part, parts };
}

/** Each export costs Lambda time and transfer, and nothing else would bound them. */
export const countExport = ({ store }: Services, user: string) =>
  store.reserve(user, 1, {
    counter: 'exports',
    limit: LIMITS.exportsPerDay,
    wording: `${LIMITS.exportsPerDay} exports`,
  });

interface Entry {
  name: string;
  input: string | Uint8Array;
}

const jsonEntry = (name: string, value: object): Entry => ({ name, input: `${JSON.stringify(value, null, 2)}\n` });

/** One segment of a path that every file system takes. Its end is kept, since that holds a file's type. */
function segmentOf(name: string): string {
  const characters = [...name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_').replace(/[. ]+$/, '_')];
  return characters.length > 50
    ? [...characters.slice(0, 40), '~', ...characters.slice(-9)].join('')
    : characters.join('');
}

/** The ids keep apart what has the same name. */
function folderOf({ store: { address }, head }: Holding): string {
  const id = isLibrary(address) ? libraryIdOf(address).slice(-12) : address.conversationId;
  const name = segmentOf(labelOf(head) ?? 'Untitled');
  return `${isLibrary(address) ? 'libraries' : 'conversations'}/${isoDate(head.createdAt).slice(0, 10)} ${name} (${id})`;
}

const pathOf = ({ holding, upload }: Original) =>
  `${folderOf(holding)}/${upload.uploadId} ${segmentOf(upload.filename)}`;

async function descriptionOf(holding: Holding): Promise<Entry[]> {
  const { store, head, uploads } = holding;
  const folder = folderOf(holding);
  const files = liveUploads(uploads).map((upload) => {
    const { uploadId, filename, size, sha256, status } = upload;
    return {
      uploadId,
      filename,
      size,
      sha256,
      status,
      path: upload.status === 'ready' ? pathOf({ holding, upload }) : undefined,
    };
  });
  const createdAt = isoDate(head.createdAt);
  if (isLibrary(store.address)) {
    const library = { id: libraryIdOf(store.address), name: head.name, readers: head.readers, createdAt, files };
    return [jsonEntry(`${folder}/library.json`, library)];
  }
  const turns = (await collect(store.turns(head.epoch).lineage())).reverse();
  const messages = turns.flatMap((turn) => uiMessagesOf(turn, uploads, false));
  const conversation = {
    id: head.conversationId,
    title: labelOf(head),
    createdAt,
    libraries: head.libraryIds,
  };
  return [
    jsonEntry(`${folder}/conversation.json`, { ...conversation, files, messages }),
    { name: `${folder}/conversation.md`, input: `${transcriptOf(turns, Infinity)}\n` },
  ];
}

async function* entriesOf({ now }: Services, { holdings, parts }: Inventory, part: number): AsyncGenerator<Entry> {
  for await (const entries of pMapIterable(part === 1 ? holdings : [], descriptionOf, { concurrency: 16 }))
    yield* entries;

  const load = async (original: Original) => ({
    name: pathOf(original),
    input: await original.holding.store.files.originalOnce(original.upload),
  });
  const missing: string[] = [];
  const bySize = groupBy(parts[part - 1] ?? [], ({ upload }) => (upload.size > SMALL_BYTES ? 'large' : 'small'));
  for (const [size, originals] of bySize) {
    for await (const { name, input } of pMapIterable(originals, load, { concurrency: HELD_AT_ONCE[size] })) {
      if (input) yield { name, input };
      else missing.push(name);
    }
  }
  yield jsonEntry(`export-${part}.json`, { exportedAt: isoDate(now()), part, parts: parts.length, missing });
}
