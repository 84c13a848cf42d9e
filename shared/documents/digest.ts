import { element, parentElement } from '../text/markup.ts';
import { formatRanges } from '../text/ranges.ts';
import { estimateTokens } from '../text/tokens.ts';
import { clip } from './blocks.ts';
import { sectionsByImportance } from './key-sections.ts';
import { type PageFlag, pagesFlagged } from './outline.ts';
import {
  type ColumnSummary,
  type Digest,
  notableEncoding,
  type Page,
  type ParsedDocument,
  type Section,
  type SheetSummary,
} from './types.ts';

/** No character weighs less than a quarter of a token, so this is also a bound of 6,000 characters. */
export const MAX_DIGEST_TOKENS = 1500;
const MAX_SECTIONS = 40;
const MAX_SHEETS = 20;
const TOKENS = { name: 40, title: 25, label: 5, column: 10, columns: 120, ranges: 60, abstract: 400 };

export interface DigestInput {
  name: string;
  uploadId: string;
  document: ParsedDocument;
  abstract?: string;
  /** At most, and by default, 1,500. */
  maxTokens?: number;
}

/** The first items that fit, and how many are left out. */
function listWithin(items: readonly string[], separator: string, tokens: number, left: (shown: number) => string) {
  let used = 0;
  const shown = items.findIndex((item) => {
    used += estimateTokens(item + separator);
    return used > tokens;
  });
  return (shown < 0 ? items : [...items.slice(0, shown), left(shown)]).join(separator);
}

function pagesWhere(pages: readonly Page[], flag: PageFlag): string | undefined {
  const numbers = pagesFlagged(pages, flag);
  if (numbers.length === 0) return undefined;
  return listWithin(formatRanges(numbers).split(','), ',', TOKENS.ranges, () => `… (${numbers.length} in all)`);
}

export const columnLine = ({ name, type, values }: ColumnSummary): string =>
  `${name} (${type}${values && `: ${values}`})`;

/** The columns with their types and values, or where those do not fit, with their types, or else their names alone. */
function sheetElement({ name, page, rows, columns, sql }: SheetSummary, tokens: number): string {
  const typed = sql?.columns.map((column) => ({ ...column, name: clip(column.name, TOKENS.column) })) ?? [];
  const described = [
    typed.map(columnLine).join(' | '),
    typed.map(({ name, type }) => `${name} (${type})`).join(' | '),
  ].find((list) => list && estimateTokens(list) <= tokens);
  const names = sql ? typed.map((column) => column.name) : columns.map((column) => clip(column, TOKENS.column));
  const list = described ?? listWithin(names, ' | ', tokens, (shown) => `… ${columns.length - shown} more`);
  return element('sheet', { name: clip(name, TOKENS.title), sql: sql?.name, page, rows }, list);
}

interface Contents {
  sections: Section[];
  sheets: string[];
  abstract?: string;
  /** Nothing but the name, id, format and length. */
  bare?: true;
}

/** A workbook's sections are its sheets, which need not be listed twice. */
const outlineOf = ({ sheets, sections }: ParsedDocument) => (sheets.length > 0 ? [] : sections);

/** What a digest may hold, from the fullest to the handle alone. */
function* shrinkingContents(document: ParsedDocument, summary: string | undefined): Generator<Contents> {
  const abstract = clip(summary ?? '', TOKENS.abstract) || undefined;
  const sheetsWithin = (count: number, tokens: number) => {
    const left = document.sheets.length - count;
    const shown = document.sheets.slice(0, count).map((sheet) => sheetElement(sheet, tokens));
    return left > 0 ? [...shown, element('more-sheets', { count: left })] : shown;
  };
  const outline = outlineOf(document);
  if (outline.length > 0 && outline.length <= MAX_SECTIONS) yield { abstract, sections: outline, sheets: [] };
  const ranked = outline.length > 0 ? sectionsByImportance(document) : [];
  for (let count = Math.min(outline.length - 1, MAX_SECTIONS); count > 0; count--) {
    const kept = new Set(ranked.slice(0, count));
    yield { abstract, sections: outline.filter((section) => kept.has(section)), sheets: [] };
  }
  for (const tokens of [8 * TOKENS.columns, 4 * TOKENS.columns, TOKENS.columns, TOKENS.columns / 3]) {
    yield { abstract, sections: [], sheets: sheetsWithin(MAX_SHEETS, tokens) };
  }
  for (let count = Math.min(MAX_SHEETS, document.sheets.length) - 1; count >= 0; count--) {
    yield { abstract, sections: [], sheets: sheetsWithin(count, TOKENS.columns / 3) };
  }
  yield { sections: [], sheets: [] };
}

function render({ name, uploadId, document }: DigestInput, contents: Contents): Digest {
  const { format, unit, pages } = document;
  const handle = { name: clip(name, TOKENS.name), upload_id: uploadId, format, pages: pages.length, unit };
  const marks = contents.bare
    ? {}
    : {
        encoding: notableEncoding(document.encoding),
        visual: pagesWhere(pages, 'visual'),
        awaiting_ocr: pagesWhere(pages, 'awaitsOcr'),
        ocr_failed: pagesWhere(pages, 'ocrFailed'),
      };
  const { abstract } = contents;
  const sections = contents.sections.map((section) => ({ ...section, title: clip(section.title, TOKENS.title) }));
  const leftOut = contents.bare ? 0 : outlineOf(document).length - sections.length;
  const text = parentElement('document-digest', { ...handle, ...marks }, [
    ...(abstract ? [element('abstract', {}, abstract)] : []),
    ...contents.sheets,
    ...sections.map(({ title, page, level }) => {
      const label = pages[page - 1]?.label;
      return element('section', { page, level, label: label && clip(label, TOKENS.label) }, title);
    }),
    ...(leftOut > 0 ? [element('more-sections', { count: leftOut })] : []),
  ]);
  return { text, tokens: estimateTokens(text), ...(abstract && { abstract }), sections };
}

/** The fullest digest within the budget. The handle survives any budget. */
export function buildDigest(input: DigestInput): Digest {
  const budget = Math.min(input.maxTokens ?? MAX_DIGEST_TOKENS, MAX_DIGEST_TOKENS);
  for (const contents of shrinkingContents(input.document, input.abstract)) {
    const digest = render(input, contents);
    if (digest.tokens <= budget) return digest;
  }
  return render(input, { sections: [], sheets: [], bare: true });
}
