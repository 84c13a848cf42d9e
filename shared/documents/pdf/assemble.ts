// From the readings of single pages to a document.
import { withFarLegends } from '../legends.ts';
import type { Page, ParsedDocument, Section } from '../types.ts';
import { captionsIn } from './captions.ts';
import { COLOURS_NOT_KEPT } from './colour-use.ts';
import { rejoinWords } from './hyphens.ts';
import { pageLabels } from './labels.ts';
import { usefulBookmarks, withPrintedNumbers } from './outline/bookmarks.ts';
import { inferOutline } from './outline/infer.ts';
import type { Catalog, PageReading } from './types.ts';
import { judgePages } from './visual.ts';

function outlineOf(catalog: Catalog, readings: readonly PageReading[], infer: () => Section[]): Section[] {
  const { sections, suffice } = usefulBookmarks(catalog);
  if (suffice) return withPrintedNumbers(sections, readings);
  const inferred = infer();
  return inferred.length > sections.length ? inferred : sections;
}

export function assemble(catalog: Catalog, readings: readonly PageReading[]): ParsedDocument {
  const labels = pageLabels(
    catalog.labels,
    readings.map(({ margins }) => margins),
  );
  const flags = judgePages(readings.map(({ figures }) => figures));
  const pages = rejoinWords(readings.map(({ text }) => text)).map((text, index): Page => {
    // A visual page comes with its picture, and needs no notice.
    const isNoted = readings[index]?.hasColours && !flags[index]?.visual;
    return {
      text: isNoted ? `${text}\n${COLOURS_NOT_KEPT}` : text,
      ...(labels[index] && { label: labels[index] }),
      ...flags[index],
    };
  });
  return {
    format: 'pdf',
    unit: 'page',
    pages: withFarLegends(pages, 'page'),
    sections: outlineOf(catalog, readings, () => inferOutline(readings, labels)),
    captions: captionsIn(readings),
    sheets: [],
    ...(catalog.encrypted && { encrypted: true }),
  };
}
