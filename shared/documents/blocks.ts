// What every format but PDF is read into, before it is laid out on pages.

import { estimateTokens, headWithin } from '../text/tokens.ts';
import type { Colour } from './colours.ts';
import { type Rows, sliceOf } from './sheets/rows.ts';

export type Block =
  /** `ink` is the colour of all its letters. */
  | { kind: 'text'; text: string; ink?: Colour }
  | { kind: 'caption'; text: string }
  | { kind: 'heading'; text: string; title: string; level: number }
  /** `header` and `rows` are Markdown. */
  | { kind: 'table'; header: string; rows: Rows<string> };

/** Single spaces need no replacing, and most texts have no others, which a test shows sooner than a replacement. */
const LOOSE_SPACE = /[^\S ]| {2}|^ | $/;

export const oneLine = (text: string) => (LOOSE_SPACE.test(text) ? text.replace(/\s{2,}|[^\S ]/g, ' ').trim() : text);

/** One line of at most this many tokens. */
export function clip(text: string, tokens: number): string {
  const line = oneLine(text);
  return estimateTokens(line) <= tokens ? line : `${headWithin(line, tokens - 1).trimEnd()}…`;
}

export const paragraph = (text: string): Block => ({ kind: 'text', text });

/** What stands beside the running text, such as a comment: "[Comment by Ada: …]". Nothing, if it is blank. */
export const aside = (label: string, text: string): Block[] =>
  text.trim() ? [paragraph(`[${label}: ${oneLine(text)}]`)] : [];

export function heading(text: string, level: number): Block {
  const title = oneLine(text);
  return { kind: 'heading', text: `${'#'.repeat(Math.min(level, 6))} ${title}`, title, level };
}

const cellText = (text: string) => oneLine(text.includes('|') ? text.replaceAll('|', '\\|') : text);

export const withoutEmptyEnd = (cells: readonly string[]) =>
  cells.at(-1) ? cells : cells.slice(0, cells.findLastIndex(Boolean) + 1);

export const markdownRow = (cells: readonly string[]) => `| ${withoutEmptyEnd(cells).map(cellText).join(' | ')} |`;

/** A table under this header, which is padded to the widest row. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): Block {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header.length);
  const names = Array.from({ length: width }, (_, column) => header[column] || ' ');
  return { kind: 'table', header: `${markdownRow(names)}\n|${'---|'.repeat(width)}`, rows: rows.map(markdownRow) };
}

export const textOf = (block: Block) =>
  block.kind === 'table' ? [block.header, ...sliceOf(block.rows, 0, block.rows.length)].join('\n') : block.text;
