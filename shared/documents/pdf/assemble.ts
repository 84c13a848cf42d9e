// From the readings of single pages to a document. Pure, and light enough for the parent process.
import type { Caption, Page, ParsedDocument } from '../types.ts';
import { visualPages } from './figures.ts';
import { rejoinWords } from './hyphens.ts';
import { pageLabels } from './labels.ts';
import { inferOutline } from './outline/infer.ts';
import { EMPTY_LAYOUT, marginsOf, readingOf } from './page-reading.ts';
import type { Catalog, PageReading } from './types.ts';

const captionsIn = (readings: readonly PageReading[]): Caption[] =>
  readings.flatMap(({ captions }, index) => captions.map((title) => ({ title, page: index + 1 })));

const labelsOf = (catalog: Catalog, readings: readonly PageReading[]) =>
  pageLabels(
    catalog.labels,
    readings.map(({ margins }) => margins),
  );

const hasBookmarks = (catalog: Catalog) => catalog.bookmarks.length > 2;

export function assemble(catalog: Catalog, readings: readonly PageReading[]): ParsedDocument {
  const labels = labelsOf(catalog, readings);
  const visual = visualPages(readings.map(({ figures }) => figures));
  const pages = rejoinWords(readings.map(({ text }) => text)).map(
    (text, index): Page => ({
      text,
      ...(labels[index] && { label: labels[index] }),
      ...(visual[index] && { visual: true }),
      ...(readings[index]?.figures.unread && { awaitsOcr: true }),
    }),
  );
  return {
    format: 'pdf',
    unit: 'page',
    pages,
    sections: hasBookmarks(catalog) ? catalog.bookmarks : inferOutline(readings, labels),
    captions: captionsIn(readings),
    sheets: [],
    ...(catalog.encrypted && { encrypted: true }),
  };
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
  const labels = labelsOf(catalog, readings);
  const pages = document.pages.map((page, index): Page => {
    const { awaitsOcr, ...rest } = page;
    const label = labels[index] ?? page.label;
    const text = recognized.get(index + 1)?.text;
    return { ...(text === undefined ? page : { ...rest, text: text || page.text }), ...(label && { label }) };
  });
  const merged = <T extends Caption>(old: T[], found: T[]) =>
    [...old.filter(({ page }) => !recognized.has(page)), ...found].sort((a, b) => a.page - b.page);
  return {
    ...document,
    pages,
    sections: hasBookmarks(catalog) ? document.sections : merged(document.sections, inferOutline(readings, labels)),
    captions: merged(document.captions, captionsIn(readings)),
  };
}
