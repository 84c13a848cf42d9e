// Puts a page's text in the order in which a person reads it, by where it stands.
import { Rules, sharedWidth } from './boxes.ts';
import { cleanLine, LINE_END_HYPHEN } from './clean-text.ts';
import { regionsOf } from './columns.ts';
import { isMostlyRightToLeft, RIGHT_TO_LEFT } from './right-to-left.ts';
import { hasOverprint, linesOf, withJustifiedLines, withWholeCells } from './rows.ts';
import { writeRows } from './tables.ts';
import type { Layout, Line, Phrase, Row, Stretch } from './types.ts';
import { CELL_GAP } from './wording.ts';

/** So many turned phrases that start at one height are the names of narrow columns. */
const TURNED_NAMES = 3;
/** A hyphen that PDFium did not see at the end of a line, since it took two columns for one line. */
const BROKEN_WORD = /(?<=\p{Ll}{2})-(?=\n\p{Ll})/gu;

export interface Arranged {
  /** The printed lines. Those of a table are joined across its columns. */
  lines: Line[];
  text: string;
  unsure: boolean;
  tables: Row[][];
}

/** OCR gives a line with the place of each word. */
function phrasesOfLine({ cells = [], ...line }: Line): Line[] {
  const parts: Stretch[] = [];
  for (const cell of cells) {
    const part = parts.at(-1);
    if (!part || Math.max(cell.left - part.right, part.left - cell.right) > CELL_GAP * line.style.size)
      parts.push({ ...cell });
    else
      Object.assign(part, {
        text: `${part.text} ${cell.text}`,
        left: Math.min(part.left, cell.left),
        right: Math.max(part.right, cell.right),
      });
  }
  return parts.length > 1
    ? parts.map((part) => ({ ...line, ...part, text: cleanLine(part.text) })).filter(({ text }) => text)
    : [line];
}

export function arrange({ lines: drawn, rules: straight, width, height }: Layout): Arranged {
  // A right-to-left page is read as its mirror image, so that its first column is the one on the right.
  const isMirrored =
    drawn.some(({ text }) => RIGHT_TO_LEFT.test(text)) && isMostlyRightToLeft(drawn.map(({ text }) => text).join(''));
  const mirrored = <Part extends { left: number; right: number }>(part: Part) =>
    isMirrored ? { ...part, left: width - part.right, right: width - part.left } : part;
  const parts = drawn.some(({ cells }) => cells) ? drawn.flatMap(phrasesOfLine) : drawn;
  const leadsDownAt = (order: number) => {
    const [part, next] = [parts[order], parts[order + 1]];
    if (!part || !next) return false;
    const drop = (next.baseline - part.baseline) / part.style.size;
    return drop > 0.5 && drop < 3 && sharedWidth(part, next) > 0;
  };
  const phrases = parts.map((part, order): Phrase => {
    const { text, left, right, baseline, style, mixed = false, turned = false, tabbed = false } = mirrored(part);
    const [leadsDown, followsDown] = [leadsDownAt(order), order > 0 && leadsDownAt(order - 1)];
    return { text, left, right, baseline, style, mixed, turned, tabbed, order, leadsDown, followsDown };
  });
  const rules = new Rules(straight?.map(mirrored));

  const turned = phrases.filter((phrase) => phrase.turned);
  const isName = ({ baseline, text }: Phrase) =>
    turned.length < phrases.length / 2 &&
    turned.length < 200 &&
    /\p{L}/u.test(text) &&
    turned.filter((other) => Math.abs(other.baseline - baseline) < 2).length >= TURNED_NAMES;
  const aside = new Set(turned.filter((phrase) => !isName(phrase)));

  const arranged: Arranged = { lines: [], text: '', unsure: false, tables: [] };
  const texts: string[] = [];
  for (const region of regionsOf(
    withJustifiedLines(aside.size > 0 ? phrases.filter((phrase) => !aside.has(phrase)) : phrases),
    height,
    rules,
  )) {
    const rows = region.map((row) => withWholeCells(row, rules));
    const written = writeRows(rows, rules);
    const lines: Phrase[] = [];
    for (const row of rows) for (const line of linesOf(row)) lines.push(line);
    // Where texts stand side by side, a heading is followed by what is drawn after it.
    if (lines.length > rows.length) lines.sort((a, b) => a.order - b.order);
    for (const line of lines) arranged.lines.push(line);
    texts.push(written.texts.join('\n'));
    for (const table of written.tables ?? [])
      arranged.tables.push(isMirrored ? table.map((row) => ({ ...row, cells: row.cells.map(mirrored) })) : table);
    arranged.unsure ||= written.unsure || region.some(hasOverprint);
  }
  for (const phrase of aside) {
    arranged.lines.push(phrase);
    texts.push(phrase.text);
  }
  const text = texts.join('\n');
  arranged.text = text.includes('-\n') ? text.replace(BROKEN_WORD, LINE_END_HYPHEN) : text;
  return arranged;
}
