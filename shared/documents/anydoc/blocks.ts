// From anydoc's tree to our blocks, with the marks that every other format uses.
import type * as Anydoc from '@firecrawl/anydoc-wasm';
import { aside, type Block, heading, oneLine, paragraph, textOf } from '../blocks.ts';
import { type GridCell, gridBlocks } from '../cell-grid.ts';
import { inkedParagraph } from '../colour-rules.ts';
import type { Colour } from '../colours.ts';
import { linkNote, tickBox } from '../marks.ts';
import { spellCounter } from '../office/counters.ts';
import { markedText, PLAIN, type Span } from '../spans.ts';
import { ASIDE, END_CODE, LOOK_CODE, meaningOf } from './prepared.ts';

interface Options {
  /** Gives the marker of an asset, or nothing if it is no image that can be drawn. */
  addImage(assetId: number, description?: string): string | undefined;
  /** A deck's quotations are its speaker notes. */
  isDeck: boolean;
}

/** A document without heading styles sets its headings in bold, on a short line of their own. */
const LONGEST_BOLD_HEADING = 80;

const ASIDE_NOTE = new RegExp(`^${ASIDE}([\\w ]+):(.*)`);

const withoutCodes = (text = '') => text.replace(LOOK_CODE, '');

const isBoldLine = (content: readonly Anydoc.Inline[] = [], text: string) =>
  text.length <= LONGEST_BOLD_HEADING &&
  /^\S*\s?\p{L}.*[^.,:;]$/u.test(text) &&
  content.every((inline) => inline.style?.bold || inline.kind === 'anchor' || inline.kind === 'noteRef');

export function blocksOf(document: Anydoc.Document, { addImage, isDeck }: Options): Block[] {
  const notes = new Map(document.notes.map((note) => [note.id, note]));
  let footnotes = 0;
  /** A header is given once, though each section of the document may repeat it. */
  const margins = new Set<string>();
  const placedAssets = new Set<number | undefined>();
  const hasHeadings = isDeck || document.blocks.some(({ kind }) => kind === 'heading');
  /** What follows the paragraph that is being read: its links and notes. */
  let trailing: Block[] = [];
  /** The colour of the cell that is being read. */
  let fill: Colour | undefined;
  /** The look of the text that is being read. */
  let pen = PLAIN;

  const flat = (blocks: readonly Anydoc.Block[] = []) => oneLine(convertAll(blocks).map(textOf).join(' '));
  const spansOf = (content: readonly Anydoc.Inline[] = []) => content.flatMap(inlineSpans);

  function imageText({ source, alt = '' }: Anydoc.Inline): string {
    placedAssets.add(source?.assetId);
    const marker = source?.assetId === undefined ? undefined : addImage(source.assetId, alt);
    return marker ?? `[Image or object that cannot be shown${alt.trim() && `: ${oneLine(alt)}`}]`;
  }

  function noteMark(id = ''): string {
    const note = notes.get(id);
    if (!note) return '';
    // It is read once, even if it refers to itself.
    notes.delete(id);
    const outer = trailing;
    trailing = [];
    const text = flat(note.blocks);
    const [, label, words = ''] = ASIDE_NOTE.exec(text) ?? [];
    if (label) {
      const isIdle = label !== 'Comment' && (margins.has(text) || !/\p{L}/u.test(words));
      margins.add(text);
      trailing = isIdle ? outer : [...outer, ...aside(label, words)];
      return '';
    }
    const mark = `[^${++footnotes}]`;
    trailing = [...outer, paragraph(`${mark}: ${text}`)];
    return mark;
  }

  function textSpans(text: string, struck?: boolean): Span[] {
    return text.split(LOOK_CODE).flatMap((piece, index) => {
      if (index % 2 === 0) return piece ? { text: piece, look: { ...pen, struck } } : [];
      const meaning = meaningOf(piece);
      if (piece === END_CODE) pen = PLAIN;
      else if (meaning.fill) fill = meaning.fill;
      // A slide's letters are white as often as not.
      else if (!(isDeck && meaning.white)) pen = { ...pen, ...meaning };
      return [];
    });
  }

  function inlineSpans(inline: Anydoc.Inline): Span[] {
    const { kind, text = '', style, content, target } = inline;
    if (kind === 'text') return textSpans(text, style?.strike);
    if (kind !== 'link') return [{ text: standIn(inline), look: { designed: true } }];
    const label = spansOf(content).map((span) => ({ ...span, look: { ...span.look, designed: true } }));
    if (target?.kind === 'external') trailing.push(...linkNote(markedText(label), target.value));
    return label;
  }

  function standIn(inline: Anydoc.Inline): string {
    switch (inline.kind) {
      case 'image':
        return imageText(inline);
      case 'noteRef':
        return noteMark(inline.noteId);
      case 'math':
        return `$${withoutCodes(inline.text)}$`;
      case 'checkbox':
        return `${tickBox(inline.checked ?? false)} `;
      case 'lineBreak':
        return '\n';
      default:
        return '';
    }
  }

  function textBlocks({ content, level }: Anydoc.Block, mayBeHeading: boolean): Block[] {
    const spans = spansOf(content);
    const text = markedText(spans).trim();
    const rank = level ?? (mayBeHeading && isBoldLine(content, text) ? 1 : undefined);
    const block = inkedParagraph(spans);
    const own = text ? [rank ? heading(text, rank) : { ...block, text: block.text.trim() }] : [];
    return [...own, ...trailing.splice(0)];
  }

  function listBlocks({ items, marker, start }: Anydoc.List): Block[] {
    return items.flatMap((item, index) => {
      const label = item.markerLabel ?? (marker === 'bullet' ? '-' : `${spellCounter(start + index, marker)}.`);
      return convertAll(item.blocks).map((block, at) =>
        block.kind === 'text' ? { ...block, text: `${at === 0 ? label : ' '} ${block.text}` } : block,
      );
    });
  }

  function tableBlocks({ grid, kind }: Anydoc.Table): Block[] {
    const outer = fill;
    const cellOf = ({ cell }: Anydoc.CellSlot): GridCell[] => {
      fill = undefined;
      const blocks = convertAll(cell?.blocks ?? []);
      return cell ? [{ blocks, columns: cell.colSpan, rows: cell.rowSpan, fill }] : [];
    };
    const rows = grid.map((row) => row.flatMap(cellOf));
    fill = outer;
    return kind === 'layout' ? rows.flat().flatMap(({ blocks }) => blocks) : gridBlocks(rows);
  }

  function convert(block: Anydoc.Block, mayBeHeading = false): Block[] {
    if (block.list) return listBlocks(block.list);
    if (block.table) return tableBlocks(block.table);
    // An asterisk stands for the number of the notes' own page.
    if (block.blocks && isDeck) return aside('Speaker notes', flat(block.blocks).replace(/(?:^| )\*$/, ''));
    if (block.blocks) return convertAll(block.blocks);
    if (block.kind === 'codeBlock') return [paragraph(`\`\`\`\n${withoutCodes(block.text)}\n\`\`\``)];
    if (block.kind === 'math') return [paragraph(`$$${withoutCodes(block.text)}$$`)];
    return textBlocks(block, mayBeHeading);
  }

  function convertAll(blocks: readonly Anydoc.Block[]): Block[] {
    return blocks.flatMap((block) => convert(block));
  }

  const body = document.blocks.flatMap((block) => convert(block, !hasHeadings));
  // In a .ppt, and for floating images in a .doc, anydoc has the image but not its place.
  const unplaced = document.assets.flatMap(({ id }) => (!placedAssets.has(id) && addImage(id)) || []);
  const label = isDeck && unplaced.length > 0 ? ['[These pictures may stand on any slide]'] : [];
  return [...body, ...[...label, ...unplaced].map(paragraph)];
}
