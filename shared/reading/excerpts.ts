import { pageElement } from '../documents/page-markup.ts';
import { estimateTokens } from '../text/tokens.ts';
import { hitElement } from './search/hit.ts';
import { type RankedPage, rankPages } from './search/rank.ts';
import { namesPage } from './search/references.ts';
import { openSearchable } from './search/scope.ts';
import { parseQuery } from './search/terms.ts';
import type { Excerpts, PagesByUpload, Shelf } from './types.ts';

export interface ExcerptRequest {
  message: string;
  /** The uploads that the prompt holds only as digests. */
  uploadIds: readonly string[];
  shelf: Shelf;
  /** The pages that are whole in the prompt already. */
  shownPages: PagesByUpload;
  /** The `hits` of the excerpts that are in the prompt already. */
  shownHits?: ReadonlySet<string>;
}

// Every message pays for its excerpts, and so does each later call while the cache is warm. More save more calls.

/** The best pages that are shown at all, whole or as a hit. */
const PLACES = 9;

/** A page with less of the best one's score is seldom the one. */
const LEAST_SHARE = 0.5;
const HIT_CHARACTERS = 90;

/** The best page comes whole unless it is very long. Short ones, such as slides, bring the next best with them. */
const WHOLE = { bestTokens: 2000, pages: 3, tokensTogether: 1000 };

const HEADING = 'Search results for this message, best first:';

const contentOf = ({ upload, page }: RankedPage) => upload.document.pages[page - 1] ?? { text: '' };

const placeOf = ({ upload, page, locate }: RankedPage) => `${upload.uploadId}/${page}/${locate().start}`;

/** A page that is shown already keeps its place here, so that asking again does not bring ever worse pages. */
function wholeAmong(ranking: readonly RankedPage[]): RankedPage[] {
  let tokens = 0;
  return ranking.slice(0, WHOLE.pages).filter((ranked, index) => {
    tokens += estimateTokens(contentOf(ranked).text);
    return tokens <= (index ? WHOLE.tokensTogether : WHOLE.bestTokens);
  });
}

/** What a search with the user's message finds, to go with that message. It often saves the model a tool round. */
export async function findExcerpts({
  message,
  uploadIds,
  shelf,
  shownPages,
  shownHits,
}: ExcerptRequest): Promise<Excerpts | undefined> {
  const query = parseQuery(message, shelf.entries);
  if (!query.terms.length && !namesPage(query.text)) return undefined;
  const named = query.files.some(({ certain }) => certain) ? query.files.map(({ uploadId }) => uploadId) : uploadIds;
  const entries = shelf.entries.filter(({ uploadId }) => uploadIds.includes(uploadId) && named.includes(uploadId));
  const { uploads, notices } = await openSearchable(entries, shelf);
  const best = rankPages(query, uploads).slice(0, PLACES);
  const ranking = best.filter(({ score }) => score >= LEAST_SHARE * (best[0]?.score ?? 0));
  const whole = wholeAmong(ranking);
  const fresh = ranking
    .filter(({ upload, page }) => !shownPages[upload.uploadId]?.includes(page))
    .filter((ranked) => whole.includes(ranked) || !shownHits?.has(placeOf(ranked)));
  if (!fresh.length) return undefined;

  const pages: PagesByUpload = {};
  const elements = fresh.map((ranked) => {
    const { upload, page, locate } = ranked;
    if (!whole.includes(ranked)) return hitElement(upload, page, locate(), HIT_CHARACTERS);
    pages[upload.uploadId] = [...(pages[upload.uploadId] ?? []), page];
    return pageElement(upload.uploadId, page, contentOf(ranked));
  });
  const hits = fresh.filter((ranked) => !whole.includes(ranked)).map(placeOf);
  const sources = [...new Set(fresh.map(({ upload }) => upload.uploadId))];
  return { text: [HEADING, ...elements, ...notices].join('\n'), sources, pages, hits };
}
