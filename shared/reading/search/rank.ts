import { sumOf } from '../../numbers.ts';
import type { Span } from '../snippet.ts';
import type { OpenUpload } from '../uploads.ts';
import { searchTextOf } from './fold.ts';
import { createScanner } from './scan.ts';
import { isTelling, termsOf, tokensOf } from './terms.ts';

export interface Match {
  upload: OpenUpload;
  page: number;
  span: Span;
}

export interface RankedPage extends Match {
  score: number;
}

export function rankPages(query: string, uploads: readonly OpenUpload[]): RankedPage[] {
  const terms = termsOf(tokensOf(query).filter(isTelling));
  const scan = createScanner(terms);
  const pages = uploads.flatMap((upload) =>
    searchTextOf(upload.document).map(({ folded }, index) => ({
      upload,
      page: index + 1,
      length: folded.length,
      found: scan(folded),
    })),
  );
  const average = sumOf(pages, ({ length }) => length) / pages.length;
  const rarity = terms.map((_, term) => {
    const spread = pages.filter(({ found }) => found.some((one) => one.term === term)).length;
    return Math.log(1 + (pages.length - spread + 0.5) / (spread + 0.5));
  });
  return pages
    .flatMap(({ upload, page, length, found }) => {
      const [span] = found.toSorted((a, b) => (rarity[b.term] ?? 0) - (rarity[a.term] ?? 0));
      const score = sumOf(rarity.entries(), ([term, weight]) => {
        const count = found.filter((one) => one.term === term).length;
        return (weight * count * 2.2) / (count + 0.3 + (0.9 * length) / average);
      });
      return span ? [{ upload, page, span, score }] : [];
    })
    .sort((a, b) => b.score - a.score);
}
