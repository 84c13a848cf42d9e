// Works a batch of recognised pages into a stored document, of whose other pages only the text is left.
import { captionsIn } from '../pdf/captions.ts';
import { isGarbled } from '../pdf/clean-text.ts';
import { rejoinWords } from '../pdf/hyphens.ts';
import { pageLabels } from '../pdf/labels.ts';
import { usefulBookmarks } from '../pdf/outline/bookmarks.ts';
import { inferOutline } from '../pdf/outline/infer.ts';
import { EMPTY_LAYOUT, marginsOf, readingOf } from '../pdf/page-reading.ts';
import type { Catalog, PageReading } from '../pdf/types.ts';
import { STAMP_TEXT } from '../pdf/visual.ts';
import type { Caption, Page, ParsedDocument } from '../types.ts';
import { NOTICES, type PictureText } from './progress.ts';

const wordsOf = (line: string): string[] => line.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function isMuchTheSame(one: string[], other: string[]): boolean {
  return one.filter((word) => other.includes(word)).length >= 0.6 * Math.max(one.length, other.length, 1);
}

/** Stray symbols, or more words than a stamp has, of which the picture shows hardly any. */
function isNoise(own: string, recognized: string): boolean {
  const [words, seen] = [wordsOf(own), new Set(wordsOf(recognized))];
  const shown = words.filter((word) => seen.has(word)).length;
  return isGarbled(own) || (own.length > STAMP_TEXT && shown < 0.3 * words.length);
}

function linesNotIn(own: string, recognized: string): string[] {
  const known = own.split('\n').map(wordsOf);
  return recognized.split('\n').filter((line) => !known.some((words) => isMuchTheSame(wordsOf(line), words)));
}

/** What the page already had is exact, so it stays as it is, and OCR adds only the lines that are new. */
const combine = (own: string, recognized: string): string =>
  isNoise(own, recognized) ? recognized : [own, ...linesNotIn(own, recognized)].join('\n').trim();

/** The text of a page's pictures follows its own. */
export function withPictureTexts(document: ParsedDocument, found: ReadonlyMap<number, PictureText[]>): ParsedDocument {
  const pages = document.pages.map((page, index) => {
    const pictures = (found.get(index + 1) ?? []).flatMap(({ image, text, notices }) => {
      const lines = linesNotIn(page.text, text);
      const label = `[Text in ${image ? `image ${image}` : 'a picture'}, by OCR:`;
      return lines.length > 0 ? { text: `${label}\n${lines.join('\n')}]`, notices } : [];
    });
    if (pictures.length === 0) return page;
    const notices = new Set(pictures.flatMap((picture) => picture.notices));
    return { ...page, text: [page.text, ...pictures.map(({ text }) => text), ...notices].join('\n') };
  });
  return { ...document, pages };
}

function withScanText(page: Page, recognized: string): Page {
  const text = recognized ? combine(page.text, recognized) : `${page.text}\n${NOTICES.nothing}`.trim();
  return { ...page, text, byOcr: true, ...(text.includes(NOTICES.illegible) && { ocrFailed: true }) };
}

export function withRecognized(
  document: ParsedDocument,
  catalog: Catalog,
  recognized: ReadonlyMap<number, PageReading>,
): ParsedDocument {
  const blank = readingOf(EMPTY_LAYOUT);
  const readings = document.pages.map(
    ({ text }, index) => recognized.get(index + 1) ?? { ...blank, text, margins: marginsOf(text.split('\n')) },
  );
  const labels = pageLabels(
    catalog.labels,
    readings.map(({ margins }) => margins),
  );
  const texts = rejoinWords(readings.map(({ text }) => text));
  const pages = document.pages.map((page, index): Page => {
    // The parts of a mail have no printed numbers, though an attached scan may.
    const label = page.label ?? (document.unit === 'page' ? labels[index] : undefined);
    const { awaitsOcr: _, ...read } = page;
    const updated = recognized.has(index + 1) ? withScanText(read, texts[index] ?? '') : page;
    return label ? { ...updated, label } : updated;
  });

  // A batch may be too short to show that a line is a running header.
  const elsewhere = readings.filter((_, index) => !recognized.has(index + 1)).flatMap(({ margins }) => margins);
  const isRunning = ({ title }: Caption) => elsewhere.filter((line) => line === title).length >= 2;
  const headings = usefulBookmarks(catalog).suffice
    ? []
    : inferOutline(readings, labels).filter((heading) => !isRunning(heading));
  const merged = <T extends Caption>(old: T[], added: T[]) => {
    const renewed = new Set(added.map(({ page }) => page));
    return [...old.filter(({ page }) => !renewed.has(page)), ...added].sort((a, b) => a.page - b.page);
  };
  return {
    ...document,
    pages,
    sections: merged(document.sections, headings),
    captions: merged(document.captions, captionsIn(readings)),
  };
}
