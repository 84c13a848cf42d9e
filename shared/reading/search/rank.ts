import { createStatementFinder } from '../../documents/financial-statements.ts';
import { pageOf } from '../../documents/outline.ts';
import type { Span } from '../snippet.ts';
import type { OpenUpload } from '../uploads.ts';
import { searchTextOf } from './fold.ts';
import type { Meaning } from './meaning.ts';
import { asksForPicture, mentionTermOf, namedPages, strongestMention } from './references.ts';
import { relevanceOf } from './relevance.ts';
import type { Query } from './terms.ts';

export interface RankedPage {
  upload: OpenUpload;
  page: number;
  /** About 1 for the page that fits best, and more where the query refers to it. */
  score: number;
  /** The share of the query's words that the page has, with rare words counting most. */
  coverage: number;
  /** The query names this page, or a figure, a section or a statement on it. */
  isReferenced: boolean;
  /** Where in the page's folded text the match is. Found only for the pages that are shown. */
  locate(): Span;
}

/** Added to a page's score. A subject runs on over the page break, so the better neighbour lends some of its own. */
const BONUS = { named: 1.5, mention: 1, namedStatement: 1, neededStatement: 0.5, picture: 0.25, neighbour: 0.2 };

/** What a page keeps of its score when the query names other files. */
const UNNAMED_FILE = 0.5;

/** The weight of meaning beside words, which weigh 1. It rises as the best page lacks more of the query's words. */
const meaningWeight = (coverage: number) => 0.2 + 1.2 * (1 - coverage) ** 2;

/** Some page is always the nearest in meaning, however far it is, so a result with only such pages says so. */
export const matchesOnlyByMeaning = ({ coverage, isReferenced }: RankedPage): boolean => !coverage && !isReferenced;
export const ONLY_BY_MEANING =
  'No page has these words. These are the nearest in meaning, and may be beside the point:';

function asSharesOfBest(scores: Float64Array): Float64Array {
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return scores.map((score) => score / best);
}

/** The pages of these uploads that bear on a query, best first. */
export function rankPages(
  { text, terms, files }: Query,
  uploads: readonly OpenUpload[],
  meaning?: Meaning,
): RankedPage[] {
  const pages = uploads.flatMap((upload) => {
    const named = namedPages(text, upload.document);
    const weight = files.length && !files.some(({ uploadId }) => uploadId === upload.uploadId) ? UNNAMED_FILE : 1;
    return searchTextOf(upload.document).map((content, index) => ({
      upload,
      page: index + 1,
      content,
      weight,
      named: named.has(index + 1),
      similarity: meaning?.(upload.uploadId, index + 1),
    }));
  });
  const documents = uploads.map(({ document }) => searchTextOf(document));
  const { scores, coverages, places, passageOf } = relevanceOf(terms, documents, mentionTermOf(text));
  const byWords = asSharesOfBest(scores);
  const weightOfMeaning = meaningWeight(coverages[byWords.indexOf(1)] ?? 0);
  // A page that is not embedded is taken to be as near in meaning as it is in words.
  const fits = asSharesOfBest(
    byWords.map((fit, index) => {
      const { weight = 0, similarity } = pages[index] ?? {};
      return weight * (fit + weightOfMeaning * (similarity?.share ?? fit));
    }),
  );
  const fitAt = (index: number, upload: OpenUpload) => (pages[index]?.upload === upload ? (fits[index] ?? 0) : 0);
  const findStatement = createStatementFinder(text);
  const wantsPicture = asksForPicture(text);

  return pages
    .map(({ upload, page, content, weight, named, similarity }, index): RankedPage => {
      const fit = fitAt(index, upload);
      const mention = strongestMention(content.folded, places.get(index));
      const statement = findStatement(content);
      const pointer =
        (named ? BONUS.named : 0) +
        BONUS.mention * (mention?.strength ?? 0) +
        (statement ? BONUS[statement.named ? 'namedStatement' : 'neededStatement'] : 0);
      const neighbour = fit && BONUS.neighbour * Math.max(fitAt(index - 1, upload), fitAt(index + 1, upload));
      const { visual, text: original } = pageOf(upload.document, page);
      const score = fit + neighbour + weight * (pointer + (wantsPicture && visual ? BONUS.picture : 0));
      function locate(): Span {
        // The folded text lacks the marks that nobody types, and these are spread evenly enough.
        const scale = content.folded.length / original.length;
        const { passage } = similarity ?? {};
        const near = passage && { start: Math.floor(passage.start * scale), end: Math.floor(passage.end * scale) };
        const start = near?.start ?? 0;
        return mention ?? passageOf(index, near) ?? { start, end: start };
      }
      return { upload, page, score, coverage: coverages[index] ?? 0, isReferenced: pointer > BONUS.picture, locate };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
