import { columnLine } from '../documents/digest.ts';
import { pagesFlagged } from '../documents/outline.ts';
import { isImage, notableEncoding, type ParsedDocument } from '../documents/types.ts';
import { range } from '../numbers.ts';
import { element } from '../text/markup.ts';
import { formatRanges } from '../text/ranges.ts';
import { type Answer, listing, uploadElement } from './answer.ts';
import { showPages } from './pages.ts';
import { preview } from './snippet.ts';
import type { ReadInput } from './tool-spec.ts';
import type { ReadContext } from './types.ts';
import { openUpload } from './uploads.ts';

const ENTRIES_PER_RESULT = 300;
const TITLE_CHARACTERS = 200;
const OPENING_CHARACTERS = 60;
const COLUMNS_CHARACTERS = 4000;

/** In page order. A page on which nothing else is listed gives its first words, so every page has an entry. */
function entriesOf({ pages, sections, captions, sheets }: ParsedDocument): string[] {
  const entries = pages.map((): string[] => []);
  const add = (name: string, page: number, attributes: object, text: string) =>
    entries[page - 1]?.push(element(name, { page, label: pages[page - 1]?.label, ...attributes }, text));
  for (const { name, page, rows, columns, sql } of sheets) {
    const typed = sql?.columns.map(columnLine).join(' | ');
    const list = typed && typed.length <= COLUMNS_CHARACTERS ? typed : columns.join(' | ');
    add('sheet', page, { name, sql: sql?.name, rows }, preview(list, COLUMNS_CHARACTERS));
  }
  for (const { title, page, level } of sections) add('section', page, { level }, preview(title, TITLE_CHARACTERS));
  for (const { title, page } of captions) add('caption', page, {}, preview(title, TITLE_CHARACTERS));
  // The parts of a sheet all open with its header.
  for (const page of sheets.length ? [] : range(1, pages.length)) {
    if (!entries[page - 1]?.length) add('opening', page, {}, preview(pages[page - 1]?.text ?? '', OPENING_CHARACTERS));
  }
  return entries.flat();
}

export async function readOutline(input: ReadInput, context: ReadContext): Promise<Answer> {
  const upload = await openUpload(input.upload_id, context.shelf);
  const { format, unit, pages } = upload.document;
  if (isImage(format)) return showPages(upload, { numbers: [1] }, input, context);
  const head = uploadElement(upload.uploadId, upload.filename, {
    format,
    pages: pages.length,
    unit,
    encoding: notableEncoding(upload.document.encoding),
    visual: formatRanges(pagesFlagged(pages, 'visual')) || undefined,
    awaiting_ocr: formatRanges(pagesFlagged(pages, 'awaitsOcr')) || undefined,
    ocr_failed: formatRanges(pagesFlagged(pages, 'ocrFailed')) || undefined,
  });
  const items = entriesOf(upload.document);
  return listing({ head: [head], items, render: (entry) => entry, most: ENTRIES_PER_RESULT }, input, context);
}
