import type { Span } from '../snippet.ts';
import type { OpenUpload } from '../uploads.ts';
import { type SearchText, searchTextOf } from './fold.ts';
import { asksForPicture, createMentionFinder, namedPages } from './references.ts';
import { relevanceOf } from './relevance.ts';
import type { Query } from './terms.ts';

export interface RankedPage {
  upload: OpenUpload;
  page: number;
  /** 1 is the page that the words alone fit best. */
  score: number;
  /** Where on the page the match is. Found only for the pages that are shown. */
  locate(): Span;
}

/** Questions are often after a figure, and a table has few words to match. */
const NUMBERS_LIFT = 0.5;
const TABLE_DIGIT_SHARE = 0.12;

/** Every seventh character tells the share of digits well enough. */
const SAMPLE_STEP = 7;

/** Added to a page's score. A subject runs on over the page break, so the better neighbour lends some of its own. */
const BONUS = { named: 1.5, mention: 1, picture: 0.25, neighbour: 0.25 };

/** What a page keeps of its score when the query names other files. */
const UNNAMED_FILE = 0.5;

function numbersLift({ folded }: SearchText): number {
  let digits = 0;
  for (let index = 0; index < folded.length; index += SAMPLE_STEP) {
    const code = folded.charCodeAt(index);
    if (code >= 0x30 && code <= 0x39) digits += SAMPLE_STEP;
  }
  return 1 + NUMBERS_LIFT * Math.min(1, digits / (folded.length + 1) / TABLE_DIGIT_SHARE);
}

/** The pages of these uploads that bear on a query, best first. */
export function rankPages({ text, terms, files }: Query, uploads: readonly OpenUpload[]): RankedPage[] {
  const pages = uploads.flatMap((upload) => {
    const named = namedPages(text, upload.document);
    return searchTextOf(upload.document).map((content, index) => ({
      upload,
      page: index + 1,
      content,
      named: named.has(index + 1),
    }));
  });
  const { scores, passageOf } = relevanceOf(
    terms,
    pages.map(({ content }) => content),
  );
  const isPassedOver = ({ uploadId }: OpenUpload) => files.length && !files.some((file) => file.uploadId === uploadId);
  const lifted = pages.map(({ upload, content }, index) =>
    scores[index] ? scores[index] * numbersLift(content) * (isPassedOver(upload) ? UNNAMED_FILE : 1) : 0,
  );
  const best = lifted.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  const fitAt = (index: number, upload: OpenUpload) =>
    pages[index]?.upload === upload ? (lifted[index] ?? 0) / best : 0;
  const findMention = createMentionFinder(text);
  const wantsPicture = asksForPicture(text);

  return pages
    .map(({ upload, page, content, named }, index) => {
      const fit = fitAt(index, upload);
      const mention = findMention(content.folded);
      const score =
        fit +
        (fit && BONUS.neighbour * Math.max(fitAt(index - 1, upload), fitAt(index + 1, upload))) +
        (named ? BONUS.named : 0) +
        BONUS.mention * (mention?.strength ?? 0) +
        (wantsPicture && upload.document.pages[page - 1]?.visual ? BONUS.picture : 0);
      return { upload, page, score, locate: () => mention ?? passageOf(index) ?? { start: 0, end: 0 } };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
