import { sumOf } from '../../numbers.ts';
import { type Block, heading, oneLine, paragraph, textOf } from '../blocks.ts';
import { type GridCell, gridBlocks } from '../cell-grid.ts';
import { inkedParagraph } from '../colour-rules.ts';
import type { LengthMeter } from '../length-limit.ts';
import { hiddenText, trackedChange } from '../marks.ts';
import { attribute, childAt, type Element, findAll, rawText, valueAt } from '../markup-tree.ts';
import { drawingBlocks } from '../office/drawing.ts';
import type { Graphics } from '../office/graphics.ts';
import { changedLook } from '../office/run-text.ts';
import { shadingOf, type Theme } from '../office/theme.ts';
import { type Look, markedText, PLAIN, type Span } from '../spans.ts';
import { isShown, notesOnUnshown } from './changes.ts';
import { ENOUGH_STYLED_HEADINGS, type Font } from './font-headings.ts';
import type { Numbering } from './numbering.ts';
import { ParagraphReader, type ParagraphResources } from './paragraph-reader.ts';
import { type Formatting, formattingOf } from './styles.ts';

/** What a document's paragraphs refer to. */
export interface Resources extends ParagraphResources {
  numbering: Numbering;
  graphics: Graphics;
  measure: LengthMeter;
  theme: Theme;
}

/** Rows rather than tables, so that a table of any length can be streamed. A commented passage may start between them. */
export const CONTENT = ['p', 'tr', 'commentRangeStart', 'commentRangeEnd'];
const BODY_TEXT_LEVEL = 9;

/** The blocks of a cell, a text box or a note. `look` is what all of it inherits, as in a row that is being deleted. */
export function blocksIn(container: Element, resources: Resources, look = PLAIN): Block[] {
  const content = new Content(resources, look);
  for (const element of findAll(container, ...CONTENT)) content.add(element);
  return content.end();
}

/** Turns the paragraphs and table rows of a body, a cell or a text box into blocks, one at a time. */
export class Content {
  readonly fonts = new Map<Block, Font>();
  private readonly blocks: Block[] = [];
  private readonly resources: Resources;
  private readonly look: Look;
  private styledHeadings = 0;
  private rows: GridCell[][] = [];
  /** The text before a deleted paragraph mark, which joins the next paragraph. */
  private carried: Span[] = [];

  constructor(resources: Resources, look = PLAIN) {
    this.resources = resources;
    this.look = look;
  }

  add(element: Element): void {
    if (element.name === 'p') this.addParagraph(element);
    else if (element.name === 'tr') this.addRow(element);
    else this.reader().read(element, this.look);
  }

  end(): Block[] {
    this.endTable();
    this.endParagraph(paragraph);
    return this.blocks;
  }

  private reader(): ParagraphReader {
    return new ParagraphReader(this.resources, (drawing, look) => this.drawingBlocks(drawing, look));
  }

  private drawingBlocks(drawing: Element, look: Look): Block[] {
    const { resources } = this;
    const boxesIn = (shape: Element) => findAll(shape, 'txbxContent').flatMap((box) => blocksIn(box, resources));
    const blocksOf = (shape: Element) => [...resources.graphics(shape), ...boxesIn(shape)];
    const isCanvas = findAll(drawing, 'wpc', 'wgp').length > 0;
    const blocks = isCanvas ? drawingBlocks(drawing, { blocksOf }) : blocksOf(drawing);
    const text = () => blocks.map(textOf).join(' ');
    if (look.change === 'deleted') return trackedChange(look.author, markedText([{ text: text(), look }]));
    return look.hidden ? hiddenText(text()) : blocks;
  }

  private endTable(): void {
    if (this.rows.length === 0) return;
    for (const block of gridBlocks(this.rows)) this.blocks.push(block);
    this.rows = [];
  }

  private addRow(row: Element): void {
    const look = changedLook(childAt(row, 'trPr', 'del') ?? childAt(row, 'trPr', 'ins'), this.look) ?? this.look;
    const cells = findAll(row, 'tc').map((cell): GridCell => {
      const properties = childAt(cell, 'tcPr');
      const merge = childAt(properties, 'vMerge');
      return {
        blocks: blocksIn(cell, this.resources, look),
        columns: Number(valueAt(properties, 'gridSpan')),
        continues: merge && attribute(merge, 'val') !== 'restart',
        fill: shadingOf(childAt(properties, 'shd'), this.resources.theme),
      };
    });
    const skipped = Number(valueAt(row, 'trPr', 'gridBefore'));
    this.resources.measure(cells.length);
    this.rows.push(skipped > 0 ? [{ blocks: [], columns: skipped }, ...cells] : cells);
  }

  private addParagraph(element: Element): void {
    this.endTable();
    const { styles, numbering, measure, passages, theme } = this.resources;
    const styleId = valueAt(element, 'pPr', 'pStyle');
    const formatting = formattingOf(element, styles(styleId));
    const inherited = this.look === PLAIN ? (formatting.look ?? PLAIN) : { ...formatting.look, ...this.look };
    const ink = shadingOf(childAt(element, 'pPr', 'shd'), theme);
    const look = ink ? { ...inherited, ink, isShaded: true } : inherited;
    const { spans, anchored } = this.reader().readChildren(element, look);
    passages.add({ text: ' ', look: PLAIN });
    measure(sumOf(spans, ({ text }) => text.length) + sumOf(anchored, (block) => textOf(block).length));
    for (const span of spans) this.carried.push(span);

    const mark = childAt(element, 'pPr', 'rPr');
    if (!childAt(mark, 'del') && !childAt(mark, 'moveFrom')) {
      const label = numbering(formatting, styleId);
      measure(label.length);
      this.endParagraph((text) => this.blockOf(label + text, element, formatting));
    } else if (!this.carried.some(isShown)) this.endParagraph(paragraph);
    for (const block of anchored) this.blocks.push(block);
  }

  private endParagraph(blockOf: (text: string) => Block): void {
    const { text, ink, isWhite } = inkedParagraph(this.carried.filter(isShown));
    const block = text.trim() && blockOf(text.trim());
    if (block)
      this.blocks.push((ink || isWhite) && block.kind === 'text' ? Object.assign(block, { ink, isWhite }) : block);
    for (const note of notesOnUnshown(this.carried)) this.blocks.push(note);
    this.carried = [];
  }

  private blockOf(text: string, element: Element, formatting: Formatting): Block {
    const { outlineLevel = BODY_TEXT_LEVEL, style = '' } = formatting;
    if (outlineLevel >= 0 && outlineLevel < BODY_TEXT_LEVEL) {
      this.styledHeadings++;
      return heading(text, outlineLevel + 1);
    }
    if (style.endsWith('caption')) return { kind: 'caption', text: oneLine(text) };
    const block = paragraph(text);
    // The lines of a table of contents look like headings, and stand on the wrong page.
    if (this.styledHeadings < ENOUGH_STYLED_HEADINGS && !style.startsWith('toc'))
      this.fonts.set(block, fontOf(element, formatting));
    return block;
  }
}

function fontOf(element: Element, inherited: Formatting): Font {
  const runs = findAll(element, 'r').filter((run) => rawText(childAt(run, 't')).trim());
  const fonts = runs.length > 0 ? runs.map((run) => formattingOf(run, inherited)) : [inherited];
  const size = fonts.reduce((smallest, font) => Math.min(smallest, font.size ?? 0), Number.POSITIVE_INFINITY);
  return { size, bold: fonts.every((font) => font.bold) };
}
