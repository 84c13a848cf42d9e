import { LINE_END_HYPHEN } from './clean-text.ts';
import type { Line } from './types.ts';

function isRestOfRow(row: Line, line: Line): boolean {
  const size = Math.max(row.style.size, line.style.size);
  const isLevel = Math.abs(line.baseline - row.baseline) < 0.6 * size;
  return isLevel && line.left > row.right - size && !row.turned && !line.turned && !row.text.endsWith(LINE_END_HYPHEN);
}

/** PDFium ends a line at a raised footnote mark, or at a cell that sits a little higher. The row is put back together. */
export function joinRows(lines: readonly Line[]): Line[] {
  const rows: Line[] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    if (row && isRestOfRow(row, line)) {
      // A bullet, a number or a mark says nothing of how the words are set.
      const [lead, rest] = row.text.length > 4 ? [row, line] : [line, row];
      const mixed = row.mixed || line.mixed || (rest.text.length > 4 && row.style.bold !== line.style.bold);
      rows[rows.length - 1] = { ...lead, text: `${row.text} ${line.text}`, left: row.left, right: line.right, mixed };
    } else rows.push(line);
  }
  return rows;
}
