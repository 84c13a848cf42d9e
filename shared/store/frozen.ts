import { randomBytes } from 'node:crypto';
import type { Frozen } from '../conversation/turn.ts';
import { sizeOfText } from '../text/room.ts';
import { folderOf, sha256Of } from './keys.ts';
import type { Scope } from './scope.ts';
import { recordUses } from './uses.ts';

/** S3 keys end at 1,024 bytes. What drew on more uploads than this is deleted with any upload at all. */
const MOST_NAMED_SOURCES = 60;
const MANY = 'many';

export function frozenOf(content: string | Uint8Array, sources: readonly string[]): Frozen {
  const size = typeof content === 'string' ? sizeOfText(content) : { tokens: 0, bytes: content.length };
  const distinct = [...new Set(sources)];
  // A key without an upload's id gets a random hash. With the content's hash, a later conversation of the same id could
  // use the same key, and a late deletion of this conversation would remove that object.
  const namesAnUpload = distinct.length > 0 && distinct.length <= MOST_NAMED_SOURCES;
  const hash = namesAnUpload ? sha256Of(content).slice(0, 24) : randomBytes(12).toString('hex');
  return { hash, sources: distinct, ...size };
}

/** The key names the sources, so a deletion finds all that was drawn from an upload, even what no turn refers to. */
export function frozenStore(scope: Scope) {
  const { address, bucket } = scope;
  const folder = `${folderOf('data', address)}shown/`;
  const keyOf = ({ hash, sources }: Frozen) =>
    folder + [...(sources.length > MOST_NAMED_SOURCES ? [MANY] : sources), hash].join('.');
  const written: Frozen[] = [];

  /** This process can `get` the content at once, before the write has ended. */
  async function put(frozen: Frozen, content: string | Uint8Array): Promise<void> {
    const bytes = Buffer.from(content);
    written.push(frozen);
    bucket.remember(keyOf(frozen), bytes);
    await recordUses(scope, frozen.sources);
    await bucket.put(keyOf(frozen), bytes);
  }

  return {
    /** What was frozen through this object. A writer checks it against deletions when it is done. */
    written: written as readonly Frozen[],

    put,

    async freeze(content: string | Uint8Array, sources: readonly string[]): Promise<Frozen> {
      const frozen = frozenOf(content, sources);
      await put(frozen, content);
      return frozen;
    },

    get: (frozen: Frozen) => bucket.cachedBytes(keyOf(frozen)),

    remove: (frozen: Frozen) => bucket.deleteUnder(keyOf(frozen)),

    /** `withUnnamed` also removes what drew on too many uploads to name them. */
    removeDrawnFrom: (uploadId: string, { withUnnamed = true } = {}) =>
      bucket.deleteUnder(folder, (key) =>
        key
          .slice(folder.length)
          .split('.')
          .some((source) => source === uploadId || (withUnnamed && source === MANY)),
      ),
  };
}
