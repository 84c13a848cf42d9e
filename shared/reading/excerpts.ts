import { groupBy } from '../documents/collections.ts';
import { pageOf } from '../documents/outline.ts';
import { hasPicture } from '../documents/page-images.ts';
import { pageElement } from '../documents/page-markup.ts';
import type { Page } from '../documents/types.ts';
import { LIMITS } from '../limits.ts';
import { estimateTokens } from '../text/tokens.ts';
import { asksOverview, queryOf } from './search/follow-up.ts';
import { hitElement } from './search/hit.ts';
import { findMeaning } from './search/meaning.ts';
import { matchesOnlyByMeaning, ONLY_BY_MEANING, type RankedPage, rankPages } from './search/rank.ts';
import { asksForPicture, namesPageOrSection } from './search/references.ts';
import { openSearchable } from './search/scope.ts';
import { isVague, type Query } from './search/terms.ts';
import type { Excerpts, PagesByUpload, Shelf, ShelfEntry } from './types.ts';

export interface ExcerptRequest {
  message: string;
  /** The user's last few messages before this one, oldest first. */
  earlier?: readonly string[];
  /** The uploads that the prompt holds only as digests. */
  uploadIds: readonly string[];
  /** The uploads that it holds as text without pictures. They are searched only for a picture that is asked about. */
  textOnlyIds?: readonly string[];
  shelf: Shelf;
  /** The pages that are whole in the prompt already. */
  shownPages: PagesByUpload;
  /** The `hits` of the excerpts that are in the prompt already. */
  shownHits?: ReadonlySet<string>;
  /** Given where the model takes a picture, with the pages whose pictures the prompt has already. */
  shownPictures?: PagesByUpload;
}

// More excerpts save more tool calls, but their message pays for them, and so does each later call while the cache is warm.

/** How many of the best pages are shown, whole or as hits, and how many files may each add their own best page. */
const MOST_SHOWN = { usual: 7, onlyByMeaning: 3, files: 12 };

/** The share of the best score that a page needs to be shown. It is lower where the message asks about every file. */
const LEAST_SHARE = { usual: 0.6, everyFile: 0.25 };
const HIT_CHARACTERS = 160;

/** The best page comes whole unless it is very long. A close second, or short ones such as slides, come with it. */
const WHOLE = { bestTokens: 2000, pages: 3, shortTokens: 800, closeTokens: 1500, closeShare: 0.92 };

/** The share of the message's words that the best page needs to come whole. It needs fewer where no other is near it. */
const LEAST_COVERAGE = { alone: 0.15, amongOthers: 0.25, aloneShare: 0.8 };

const EVERY_FILE = /\b(?:each|both|all|every|compare|comparison|differs?|differences?|across)\b/;

const HEADINGS = {
  usual: 'Search results for this message, best first:',
  pictured: 'Search results for this message, ending with the best page and its picture:',
};

const contentOf = ({ upload, page }: RankedPage): Page => pageOf(upload.document, page);

const hitKeyOf = ({ upload, page, locate }: RankedPage) => `${upload.uploadId}/${page}/${locate().start}`;

const isAmong = (pages: PagesByUpload, { upload, page }: RankedPage) => pages[upload.uploadId]?.includes(page);

/** The pages worth showing, best first. */
function shortlistOf(ranking: readonly RankedPage[], query: Query): RankedPage[] {
  const top = ranking[0]?.score ?? 0;
  const most = ranking.every(matchesOnlyByMeaning) ? MOST_SHOWN.onlyByMeaning : MOST_SHOWN.usual;
  const leastForFile = EVERY_FILE.test(query.text) ? LEAST_SHARE.everyFile : LEAST_SHARE.usual;
  const deservesHit = (best: RankedPage) =>
    query.files.some(({ uploadId }) => uploadId === best.upload.uploadId) ||
    (best.score >= leastForFile * top && !matchesOnlyByMeaning(best));
  const bestOfFiles = [...groupBy(ranking, ({ upload }) => upload).values()]
    .flatMap(([best]) => (best && deservesHit(best) ? best : []))
    .slice(0, MOST_SHOWN.files);
  const leading = ranking.slice(0, most).filter(({ score }) => score >= LEAST_SHARE.usual * top);
  return [...new Set([...leading, ...bestOfFiles])];
}

function isWeak([best, second]: readonly RankedPage[], { terms }: Query): boolean {
  if (!best || best.isReferenced) return !best;
  const standsAlone = (second?.score ?? 0) <= LEAST_COVERAGE.aloneShare * best.score;
  const least = standsAlone ? LEAST_COVERAGE.alone : LEAST_COVERAGE.amongOthers;
  return best.coverage < least || (!standsAlone && terms.every(isVague));
}

/** A page that is shown already keeps its place here, so that asking again does not bring ever worse pages. */
function pagesToSendWhole(shortlist: readonly RankedPage[]): RankedPage[] {
  let tokens = 0;
  return shortlist.slice(0, WHOLE.pages).filter((ranked, index) => {
    tokens += estimateTokens(contentOf(ranked).text);
    const isClose = index === 1 && ranked.score >= WHOLE.closeShare * (shortlist[0]?.score ?? 0);
    return tokens <= (index ? (isClose ? WHOLE.closeTokens : WHOLE.shortTokens) : WHOLE.bestTokens);
  });
}

function needsPicture(best: RankedPage, query: Query): boolean {
  if (!hasPicture(best.upload.document, best.page)) return false;
  const { visual, byOcr, awaitsOcr } = contentOf(best);
  if (byOcr || awaitsOcr) return true;
  return visual ? asksForPicture(query.text) || best.isReferenced : asksForPicture(query.text) && best.isReferenced;
}

/** The excerpts are worth sending without it, and the model can still ask. */
async function pictureOf({ upload: { uploadId }, page }: RankedPage, shelf: Shelf): Promise<Excerpts['picture']> {
  const [picture] = await shelf.pictures(uploadId, [page]).catch(() => []);
  return picture && { uploadId, page, picture };
}

/** A message that names files with their extensions is about those alone. */
function entriesFor({ files, text }: Query, request: ExcerptRequest): ShelfEntry[] {
  const { shelf, textOnlyIds = [], shownPictures } = request;
  const wantsPicture = shownPictures && (asksForPicture(text) || namesPageOrSection(text));
  const uploadIds = [...request.uploadIds, ...(wantsPicture ? textOnlyIds : [])];
  const named = files.some(({ certain }) => certain) ? files.map(({ uploadId }) => uploadId) : uploadIds;
  return shelf.entries.filter(
    ({ uploadId, pages = 0 }) => uploadIds.includes(uploadId) && named.includes(uploadId) && pages <= LIMITS.pages,
  );
}

/** What a message is searched with, or nothing where no page would answer it. */
export function excerptQueryOf(
  message: string,
  earlier: readonly string[],
  entries: readonly ShelfEntry[],
): Query | undefined {
  const query = queryOf(message, earlier, entries);
  return namesPageOrSection(query.text) || (query.terms.length && !asksOverview(query)) ? query : undefined;
}

/** What a search with the user's message finds, to go with that message. It often saves the model a tool round. */
export async function findExcerpts(request: ExcerptRequest): Promise<Excerpts | undefined> {
  const { message, earlier = [], shelf, textOnlyIds, shownPages, shownHits, shownPictures } = request;
  const hasText = (ranked: RankedPage) => textOnlyIds?.includes(ranked.upload.uploadId) || isAmong(shownPages, ranked);
  const query = excerptQueryOf(message, earlier, shelf.entries);
  if (!query) return undefined;
  const entries = entriesFor(query, request);
  const [{ uploads, notices }, meaning] = await Promise.all([
    openSearchable(entries, shelf),
    findMeaning(query.wording, entries, shelf),
  ]);
  const shortlist = shortlistOf(rankPages(query, uploads, meaning), query);
  const whole = isWeak(shortlist, query) ? [] : pagesToSendWhole(shortlist);
  const [best] = whole;
  const isWanted = best && shownPictures && needsPicture(best, query) && !isAmong(shownPictures, best);
  const picture = isWanted ? await pictureOf(best, shelf) : undefined;
  const pictured = picture && best ? [best] : [];
  const fresh = shortlist
    .filter((ranked) => !hasText(ranked) && !pictured.includes(ranked))
    .filter((ranked) => whole.includes(ranked) || !shownHits?.has(hitKeyOf(ranked)));
  const shown = [...fresh, ...pictured];
  if (!shown.length) return undefined;

  const pages: PagesByUpload = {};
  function elementOf(ranked: RankedPage): string {
    const { upload, page, locate } = ranked;
    if (!whole.includes(ranked)) return hitElement(upload, page, locate(), HIT_CHARACTERS);
    if (hasText(ranked)) return pageElement(upload.uploadId, page, { text: '[Its text is above.]' });
    pages[upload.uploadId] = [...(pages[upload.uploadId] ?? []), page];
    return pageElement(upload.uploadId, page, contentOf(ranked));
  }
  const heading = picture
    ? HEADINGS.pictured
    : shortlist.every(matchesOnlyByMeaning)
      ? ONLY_BY_MEANING
      : HEADINGS.usual;
  const text = [heading, ...fresh.map(elementOf), ...notices, ...pictured.map(elementOf)].join('\n');
  const hits = fresh.filter((ranked) => !whole.includes(ranked)).map(hitKeyOf);
  return { text, sources: [...new Set(shown.map(({ upload }) => upload.uploadId))], pages, hits, picture };
}
