import { type Block, heading, oneLine, paragraph } from '../blocks.ts';
import { gridBlocks } from '../cell-grid.ts';
import { attribute, childAt, childrenOf, type Element, findAll } from '../markup-tree.ts';
import { spellCounter } from '../office/counters.ts';
import type { Graphics } from '../office/graphics.ts';
import { paragraphsText, runText } from '../office/run-text.ts';

const DEEPEST_LEVEL = 8;

/** A placeholder's role, such as "title". One for content has none written. A free shape is no placeholder. */
export function roleOf(shape: Element): string | undefined {
  const placeholder = childAt(shape, 'nvSpPr', 'nvPr', 'ph');
  return placeholder && (placeholder.attributes.type ?? 'body');
}

function numberLabel(number: number, scheme: string): string {
  const counter = spellCounter(number, scheme);
  return scheme.endsWith('ParenBoth') ? `(${counter}) ` : `${counter}${scheme.endsWith('ParenR') ? ')' : '.'} `;
}

/** A shape's paragraphs, a line each, with their bullets or numbers. */
function linesOf(shape: Element): string {
  const isBody = roleOf(shape) === 'body';
  const counts: number[] = [];
  const lines = findAll(shape, 'p').map((element) => {
    const text = runText(element).trim();
    if (!text) return '';
    const properties = childAt(element, 'pPr');
    const level = Math.min(Number(properties?.attributes.lvl?.match(/^\d+$/) ?? 0), DEEPEST_LEVEL);
    const numbering = childAt(properties, 'buAutoNum')?.attributes;
    const count = numbering ? (counts[level] ?? 0) + 1 : 0;
    counts.length = level;
    counts[level] = count;
    const hasBullet = childAt(properties, 'buChar') || (isBody && !childAt(properties, 'buNone'));
    const bullet = hasBullet ? '- ' : '';
    const label = numbering ? numberLabel(Number(numbering.startAt ?? 1) + count - 1, numbering.type ?? '') : bullet;
    return '  '.repeat(level) + label + text;
  });
  return lines.filter(Boolean).join('\n');
}

function tableBlocks(table: Element): Block[] {
  // A merged cell is followed by stand-ins for the cells that it covers.
  const cellOf = (cell: Element) => {
    const text = paragraphsText(cell);
    return { blocks: text ? [paragraph(text)] : [], continues: /^(?:1|true)$/.test(attribute(cell, 'vMerge') ?? '') };
  };
  return gridBlocks(childrenOf(table, 'tr').map((row) => childrenOf(row, 'tc').map(cellOf)));
}

function shapeBlocks(shape: Element, graphics: Graphics): Block[] {
  if (shape.name !== 'sp') return [...findAll(shape, 'tbl').flatMap(tableBlocks), ...graphics(shape)];
  const role = roleOf(shape);
  if (role === 'sldNum') return [];
  const text = linesOf(shape);
  if (!text) return [];
  return [role === 'title' || role === 'ctrTitle' ? heading(oneLine(text), 1) : paragraph(text)];
}

/** A slide's title, then its other shapes, grouped or not, in the order that a screen reader takes them. */
export function slideBlocks(slide: Element, graphics: Graphics): Block[] {
  const blocks = findAll(slide, 'sp', 'pic', 'graphicFrame').flatMap((shape) => shapeBlocks(shape, graphics));
  return [...blocks.filter(({ kind }) => kind === 'heading'), ...blocks.filter(({ kind }) => kind !== 'heading')];
}
