import Papa from 'papaparse';
import { DogearError } from '../../errors.ts';
import type { ParsedFile } from '../types.ts';
import { RowStore } from './rows.ts';
import { workbookFile } from './workbook.ts';

/** In a tie the first wins, since commas also stand in numbers and in prose. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE = { characters: 500_000, rows: 100, opening: 2000 };
/** A name above one number on each line is one column, whatever commas the numbers have. */
const COLUMN_OF_NUMBERS = /^[^,\n]*\p{L}[^,\n]*(?:\n-?[\d.]+(?:,\d+)?){2,100}(?:\n|$)/u;
/** Excel reads and some tools write this first line. */
const DECLARED_SEPARATOR = /^"?sep=(.)"?\n/i;

/** A table copied from a chat comes in Markdown's fence. */
const CODE_FENCE = /^```\w*$/gm;

/** How many rows this separator cuts into the same number of cells. Papa Parse's own guess is misled by a title. */
function agreement(sample: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE.rows });
  const widths = data.filter((row) => row.some(Boolean)).map((row) => row.length);
  const cut = widths.filter((width) => width > 1);
  if (2 * cut.length < widths.length && cut.length < 3) return 0;
  return Math.max(0, ...cut.map((width) => cut.filter((other) => other === width).length));
}

function separatorOf(text: string): string {
  const sample = text.slice(0, SAMPLE.characters);
  if (COLUMN_OF_NUMBERS.test(sample.slice(0, SAMPLE.opening))) return ';';
  const scores = SEPARATORS.map((separator) => agreement(sample, separator));
  const best = Math.max(...scores);
  return best > 0 ? (SEPARATORS[scores.indexOf(best)] ?? ',') : ',';
}

/** People type a space after each separator, behind which Papa Parse would take a quotation mark for text. */
function withoutSpaceBeforeQuotes(text: string, separator: string): string {
  const edge = `[\\n\\u{${separator.charCodeAt(0).toString(16)}}]`;
  if (!new RegExp(`(?:^|${edge}) +"`, 'u').test(text)) return text;
  // Every quoted cell is matched, so that what looks like one inside another is passed over.
  const quotedCell = new RegExp(`(^|${edge}) *("[^"]*(?:""[^"]*)*")(?= *(?:${edge}|$))`, 'gu');
  // Across lines, two stray marks are likelier than a cell, which would swallow the rows between them.
  return text.replace(quotedCell, (typed, before, cell) => (cell.includes('\n') ? typed : before + cell));
}

/** The rows, or the line of a quotation mark that would swallow the rows after it. */
function parseRows(text: string, delimiter: string, quoted: boolean): { rows: RowStore; badLine?: number } {
  const rows = new RowStore();
  let badLine: number | undefined;
  let rowStart = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // The text has no NULs.
    quoteChar: quoted ? '"' : '\0',
    // The fast mode would hold all lines at once.
    fastMode: false,
    step({ data, errors, meta }, parser) {
      if (errors.length > 0) {
        badLine = text.slice(0, rowStart).split('\n').length;
        parser.abort();
      }
      rowStart = meta.cursor;
      const isEmpty = !data.some((cell) => cell.trim());
      // One empty row stands for a whole gap.
      if (!isEmpty || rows.at(rows.length - 1)?.length) rows.push(isEmpty ? [] : data);
    },
  });
  return { rows, badLine };
}

export function csvFile(content: string, filename: string): ParsedFile {
  // Fixed-width exports pad their cells with NULs.
  const lines = content.replace(/\r\n?/g, '\n').replaceAll('\0', '').replace(CODE_FENCE, '');
  const text = lines.replace(DECLARED_SEPARATOR, '\n');
  const separator = DECLARED_SEPARATOR.exec(lines)?.[1] ?? separatorOf(text);
  let { rows, badLine } = parseRows(withoutSpaceBeforeQuotes(text, separator), separator, true);
  // Many writers of tab-separated files quote nothing, and then a quotation mark is just text.
  if (badLine && separator === '\t') ({ rows, badLine } = parseRows(text, separator, false));
  if (badLine) {
    const advice = 'Put that whole cell in quotation marks and double those inside it, or save the file as .xlsx.';
    throw new DogearError(
      'broken_file',
      `Line ${badLine} has a quotation mark that does not close its cell. ${advice}`,
    );
  }
  const name = filename.replace(/\.\w+$/, '').trim() || 'Table';
  return workbookFile('csv', [{ name, texts: rows, separator }]);
}
