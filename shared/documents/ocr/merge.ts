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
import { NOTICES } from './progress.ts';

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

/** What the page already had is exact, so it stays as it is, and OCR adds only the lines that are new. */
function combine(own: string, recognized: string): string {
  if (recognized && isNoise(own, recognized)) return recognized;
  const known = own.split('\n').map(wordsOf);
  const added = recognized.split('\n').filter((line) => !known.some((words) => isMuchTheSame(wordsOf(line), words)));
  return [own, ...added].join('\n').trim();
}

function withScanText(page: Page, recognized: string): Page {
  const text = combine(page.text, recognized) || NOTICES.nothing;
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
    const label = page.label ?? labels[index];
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
