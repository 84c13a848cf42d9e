import pMap from 'p-map';
import type { Passage, PassageVectors, QueryVector } from '../../documents/passages.ts';
import type { Shelf } from '../types.ts';
import type { OpenUpload } from '../uploads.ts';

/** How near one page is to a query in meaning. */
export interface Similarity {
  /** 1 for the nearest page, and 0 for the median page and all worse ones. This makes it independent of the model's scale. */
  share: number;
  /** The nearest passage. A page without words has none. */
  passage?: Passage;
}

/** Gives nothing for a page that has not been embedded. */
export type Meaning = (uploadId: string, page: number) => Similarity | undefined;

/** A page that keeps to the subject beats one that touches on it, so its second-nearest passage counts too. */
const SECOND_PASSAGE = 0.3;
const LOADED_AT_ONCE = 8;

/** A full library takes 35 million products. Four passages side by side share the query's reads, and do not wait for one another. */
function dotProducts(query: Float64Array, values: Int8Array): Float64Array {
  const { length } = query;
  const products = new Float64Array(values.length / length);
  const last = values.length - length;
  for (let index = 0; index < products.length; index += 4) {
    // Past the end, the last passage stands in, and its sums are dropped.
    const first = index * length;
    const second = Math.min(first + length, last);
    const third = Math.min(second + length, last);
    const fourth = Math.min(third + length, last);
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let at = 0; at < length; at++) {
      const factor = query[at] ?? 0;
      a += factor * (values[first + at] ?? 0);
      b += factor * (values[second + at] ?? 0);
      c += factor * (values[third + at] ?? 0);
      d += factor * (values[fourth + at] ?? 0);
    }
    products[index] = a;
    products[index + 1] = b;
    products[index + 2] = c;
    products[index + 3] = d;
  }
  return products;
}

/** The passages of a page follow one another. */
function similarityOfPages({ passages, values }: PassageVectors, query: Float64Array) {
  const pages = new Map<number, { passage: Passage; similarity: number }>();
  const products = dotProducts(query, values);
  let [nearest, first, second] = [passages[0], -Infinity, -Infinity];
  for (const [index, passage] of passages.entries()) {
    const product = products[index] ?? 0;
    if (product > first) nearest = passage;
    second = Math.max(second, Math.min(first, product));
    first = Math.max(first, product);
    if (passages[index + 1]?.page === passage.page) continue;
    const similarity = (1 - SECOND_PASSAGE) * first + SECOND_PASSAGE * (second === -Infinity ? first : second);
    pages.set(passage.page, { passage: nearest ?? passage, similarity });
    first = second = -Infinity;
  }
  return pages;
}

/** Compares a query with every passage. Even 20,000 pages take only some tens of milliseconds, so there is no index. */
function meaningOf(query: QueryVector, vectors: ReadonlyMap<string, PassageVectors | undefined>): Meaning {
  const direction = Float64Array.from(query.values);
  const uploads = new Map(
    [...vectors].flatMap(([uploadId, stored]) =>
      stored?.model === query.model && stored.values.length === stored.passages.length * direction.length
        ? [[uploadId, { through: stored.through, pages: similarityOfPages(stored, direction) }] as const]
        : [],
    ),
  );
  const all = [...uploads.values()].flatMap(({ pages }) => Array.from(pages.values(), (page) => page.similarity));
  const sorted = Float64Array.from(all).sort().reverse();
  const [nearest = 0, middle = 0] = [sorted[0], sorted[sorted.length >> 1]];
  return (uploadId, page) => {
    const upload = uploads.get(uploadId);
    if (!upload || page > upload.through) return undefined;
    const { passage, similarity = -Infinity } = upload.pages.get(page) ?? {};
    return { passage, share: similarity === nearest ? 1 : Math.max(0, (similarity - middle) / (nearest - middle)) };
  };
}

/** What the shelf knows of a query's meaning in these uploads. Words alone serve where it knows nothing, or fails. */
export async function findMeaning(
  text: string,
  uploads: readonly Pick<OpenUpload, 'uploadId'>[],
  shelf: Shelf,
): Promise<Meaning | undefined> {
  const embedded = shelf.entries.filter(
    (entry) => entry.vectors && uploads.some(({ uploadId }) => uploadId === entry.uploadId),
  );
  if (embedded.length === 0 || !text.trim()) return undefined;
  const load = async ({ uploadId }: { uploadId: string }) => [uploadId, await shelf.vectors?.(uploadId)] as const;
  const [query, vectors] = await Promise.all([
    shelf.embedQuery?.(text),
    pMap(embedded, load, { concurrency: LOADED_AT_ONCE }),
  ]);
  return query && meaningOf(query, new Map(vectors));
}
