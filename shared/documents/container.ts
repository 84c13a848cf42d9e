// The two containers of the formats that libraries read, opened so that a file can be amended before it is handed over.
import { unzipSync, zipSync } from 'fflate';
import { LIMITS } from '../limits.ts';
import { damaged, tooLargeUnzipped } from './refusals.ts';

const SECTOR_BYTES = 512;
const INDEX_SECTORS_AT = 44;

export interface Container {
  /** Only its own streams count, and not those of a file that is embedded in it. */
  has(name: string): boolean;
  /** Changes to these bytes are saved. */
  stream(name: string): Buffer | undefined;
  replace(name: string, content: Buffer): void;
  save(): Buffer;
}

function orDamaged<Result>(open: () => Result): Result {
  try {
    return open();
  } catch {
    throw damaged();
  }
}

/** The compound file of Office before 2007. */
export async function openContainer(bytes: Uint8Array): Promise<Container> {
  const { CFB } = await import('@e965/xlsx');
  const file = orDamaged(() => CFB.read(Buffer.from(bytes), { type: 'buffer' }));
  return {
    has: (name) => Boolean(CFB.find(file, `/${name}`)),
    stream(name) {
      const entry = CFB.find(file, `/${name}`);
      if (!entry?.content) return undefined;
      entry.content = Buffer.from(entry.content);
      return entry.content;
    },
    replace: (name, content) => CFB.utils.cfb_add(file, `/${name}`, content),
    save() {
      const saved: Buffer = CFB.write(file, { type: 'buffer' });
      // The writer's index lists more sectors than it writes, and a strict reader wants them all.
      const sectors = 1 + saved.readUInt32LE(INDEX_SECTORS_AT) * (SECTOR_BYTES / 4);
      return Buffer.concat([saved], sectors * SECTOR_BYTES);
    },
  };
}

export interface Zip {
  names: string[];
  bytes(name: string): Uint8Array | undefined;
  text(name: string): string | undefined;
  /** The zip with these entries replaced. */
  saveWith(texts: Record<string, string>): Uint8Array;
}

export function openZip(bytes: Uint8Array): Zip {
  let total = 0;
  // The sizes are added up before anything is unzipped. No entry then grows past the size that it declares.
  const measure = ({ originalSize }: { originalSize: number }) => {
    total += originalSize;
    return false;
  };
  orDamaged(() => unzipSync(bytes, { filter: measure }));
  if (total > LIMITS.unzippedBytes) throw tooLargeUnzipped();
  const entries = orDamaged(() => unzipSync(bytes));
  return {
    names: Object.keys(entries),
    bytes: (name) => entries[name],
    text: (name) => entries[name] && new TextDecoder().decode(entries[name]),
    saveWith(texts) {
      const replaced = Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)]);
      return zipSync({ ...entries, ...Object.fromEntries(replaced) }, { level: 0 });
    },
  };
}
