import { type Block, heading, oneLine, paragraph, textOf } from '../blocks.ts';
import { gridBlocks } from '../cell-grid.ts';
import { inkedParagraph, withInkMarks } from '../colour-rules.ts';
import type { Colour } from '../colours.ts';
import { linkNote } from '../marks.ts';
import { attribute, childAt, childrenOf, type Element, findAll } from '../markup-tree.ts';
import { addressOf, type PartsById } from '../office/archive.ts';
import type { Box } from '../office/boxes.ts';
import { spellCounter } from '../office/counters.ts';
import { drawingBlocks } from '../office/drawing.ts';
import type { Graphics } from '../office/graphics.ts';
import { isTrue, paragraphsText, RunReader, runText } from '../office/run-text.ts';
import { fillOf, type Theme } from '../office/theme.ts';
import { hiddenNotes, type Look, PLAIN } from '../spans.ts';
import { bulletOf } from '../symbol-fonts.ts';
import { type Grounds, groundsOf } from './ground.ts';
import { roleOf, type Template } from './template.ts';

const DEEPEST_LEVEL = 8;

function numberLabel(number: number, scheme: string): string {
  const counter = spellCounter(number, scheme);
  return scheme.endsWith('ParenBoth') ? `(${counter}) ` : `${counter}${scheme.endsWith('ParenR') ? ')' : '.'} `;
}

type IsUnseen = (properties: Element | undefined) => boolean;

class SlideRunReader extends RunReader {
  isUnseen?: IsUnseen;

  protected override lookOfRun(properties: Element | undefined, inherited: Look): Look {
    const look = super.lookOfRun(properties, inherited);
    return this.isUnseen?.(properties) ? { hidden: true } : look;
  }
}

function paragraphOf(element: Element, look: Look, theme?: Theme, isUnseen?: IsUnseen) {
  const { spans } = Object.assign(new SlideRunReader(theme), { isUnseen }).readChildren(element, look);
  const block = inkedParagraph(spans.filter((span) => !span.look.hidden));
  return { ...block, text: [block.text.trim(), ...hiddenNotes(spans).map(textOf)].join(' ').trim() };
}

/** A shape's paragraphs, a line each, with their bullets or numbers, and the colour that they all have. */
function linesOf(shape: Element, look: Look, grounds: Grounds, template?: Template): { text: string; ink?: Colour } {
  const ground = grounds.under(shape);
  const isUnseen: IsUnseen = (properties) => ground !== undefined && grounds.ofLetters(properties) === ground;
  const parent = template?.parentOf(shape);
  const isBody = roleOf(shape) === 'body';
  const counts: number[] = [];
  const lines = findAll(shape, 'p').flatMap((element) => {
    const block = paragraphOf(element, look, template?.theme, isUnseen);
    if (!block.text) return [];
    const own = childAt(element, 'pPr');
    const level = Math.min(Number(own?.attributes.lvl?.match(/^\d+$/) ?? 0), DEEPEST_LEVEL);
    const inherited = [shape, parent].map((from) => childAt(from, 'txBody', 'lstStyle', `lvl${level + 1}pPr`));
    const properties = [own, ...inherited].find((one) => findAll(one, 'buNone', 'buChar', 'buAutoNum').length > 0);
    const numbering = childAt(properties, 'buAutoNum')?.attributes;
    const count = numbering ? (counts[level] ?? 0) + 1 : 0;
    counts.length = level;
    counts[level] = count;
    const character = childAt(properties, 'buChar')?.attributes.char;
    const hasBullet = character || (isBody && !childAt(properties, 'buNone'));
    const bullet = hasBullet ? bulletOf(character, childAt(properties, 'buFont')?.attributes.typeface) : '';
    const label = numbering ? numberLabel(Number(numbering.startAt ?? 1) + count - 1, numbering.type ?? '') : bullet;
    return { ...block, text: '  '.repeat(level) + label + block.text };
  });
  const ink = lines.every((line) => line.ink === lines[0]?.ink) ? lines[0]?.ink : undefined;
  return { text: withInkMarks(lines).map(textOf).join('\n'), ink };
}

function tableBlocks(table: Element, theme?: Theme): Block[] {
  const cellOf = (cell: Element) => {
    const lines = findAll(cell, 'p').map((line) => paragraphOf(line, PLAIN, theme));
    return {
      blocks: lines.filter(({ text }) => text),
      columns: Number(cell.attributes.gridSpan),
      continues: isTrue(cell.attributes.vMerge),
      fill: fillOf(cell, theme),
    };
  };
  // A merged cell is followed by stand-ins for the cells that it covers.
  const cellsOf = (row: Element) => {
    let covered = 0;
    return childrenOf(row, 'tc').flatMap((cell) => {
      if (covered-- > 0) return [];
      covered = Number(cell.attributes.gridSpan ?? 1) - 1;
      return cellOf(cell);
    });
  };
  return gridBlocks(childrenOf(table, 'tr').map(cellsOf));
}

/** The links on a slide's words and on whole shapes. PowerPoint splits one link over several runs. */
export function linkBlocks(slide: Element, parts: PartsById): Block[] {
  const addressIn = (properties: Element | undefined) =>
    addressOf(parts.get(attribute(childAt(properties, 'hlinkClick'), 'id')));
  const links: { text: string; address?: string }[] = [];
  for (const line of findAll(slide, 'p')) {
    for (const [index, run] of childrenOf(line, 'r').entries()) {
      const [address, last] = [addressIn(childAt(run, 'rPr')), links.at(-1)];
      if (index > 0 && last && last.address === address) last.text += runText(run);
      else links.push({ text: runText(run), address });
    }
  }
  for (const shape of findAll(slide, 'sp')) {
    const address = addressIn(childAt(shape, 'nvSpPr', 'cNvPr'));
    if (address) links.push({ text: paragraphsText(shape), address });
  }
  return links.flatMap(({ text, address }) => linkNote(text, address));
}

/** A slide's title, its other shapes in the order of its layout, its arrows, and its footer. */
export function slideBlocks(slide: Element, graphics: Graphics, template?: Template, area?: Box): Block[] {
  const titles: Block[] = [];
  const footers: Block[] = [];
  const grounds = groundsOf(slide, template);
  const body = drawingBlocks(slide, {
    area,
    theme: template?.theme,
    inheritedFrame: template?.frameOf,
    blocksOf(shape, inches) {
      const role = roleOf(shape) ?? '';
      const isTitle = role === 'title' || role === 'ctrTitle';
      const hasWords = shape.name === 'sp' && role !== 'sldNum';
      const { text, ink } = hasWords ? linesOf(shape, { designed: isTitle }, grounds, template) : { text: '' };
      if (text && isTitle) titles.push(heading(oneLine(text), 1));
      else if (text && (role === 'ftr' || role === 'dt')) footers.push(paragraph(text));
      else
        return [
          ...findAll(shape, 'tbl').flatMap((table) => tableBlocks(table, template?.theme)),
          ...graphics(shape, inches),
          ...(text ? [{ kind: 'text' as const, text, ink }] : []),
        ];
      return [];
    },
  });
  // Some programs export each slide as one picture, and set that as its background.
  const background = childAt(slide, 'cSld', 'bg');
  return [...titles, ...(background ? graphics(background) : []), ...body, ...footers];
}
