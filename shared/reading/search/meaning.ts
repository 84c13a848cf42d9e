import pMap from 'p-map';
import { groupBy } from '../../documents/collections.ts';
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

/** A full library takes 30 million products. Four sums side by side do not wait for one another, as a single one would. */
function dotProduct(query: Float64Array, values: Int8Array, offset: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let at = 0; at < query.length; at += 4) {
    a += (query[at] ?? 0) * (values[offset + at] ?? 0);
    b += (query[at + 1] ?? 0) * (values[offset + at + 1] ?? 0);
    c += (query[at + 2] ?? 0) * (values[offset + at + 2] ?? 0);
    d += (query[at + 3] ?? 0) * (values[offset + at + 3] ?? 0);
  }
  return a + b + c + d;
}

function similarityOfPages({ passages, values }: PassageVectors, query: Float64Array) {
  const scored = passages.map((passage, index) => ({
    passage,
    similarity: dotProduct(query, values, index * query.length),
  }));
  const pages = new Map<number, { passage: Passage; similarity: number }>();
  for (const [page, onPage] of groupBy(scored, ({ passage }) => passage.page)) {
    const [first, second = first] = onPage.sort((a, b) => b.similarity - a.similarity);
    if (!first || !second) continue;
    const similarity = (1 - SECOND_PASSAGE) * first.similarity + SECOND_PASSAGE * second.similarity;
    pages.set(page, { passage: first.passage, similarity });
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
  all.sort((a, b) => b - a);
  const [nearest = 0, middle = 0] = [all[0], all[all.length >> 1]];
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
