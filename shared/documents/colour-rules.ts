// Which colours say something. Design treats like things alike, or in a pattern, so a colour has a meaning where it
// sets some cells, words or paragraphs apart from others of their kind. No language comes into it.
import { sumOf } from '../numbers.ts';
import { type Block, paragraph, textOf } from './blocks.ts';
import { groupBy } from './collections.ts';
import { type Colour, isSignal } from './colours.ts';
import { inWhite } from './marks.ts';
import type { Rows } from './sheets/rows.ts';
import { inColour, markedText, PLAIN, type Span, stretchesOf } from './spans.ts';
import { isTotalsLabel } from './tables/totals-rows.ts';

export interface PaintedCell {
  text: string;
  fill?: Colour;
  ink?: Colour;
}

type PaintedRow = readonly PaintedCell[];
type Layer = 'fill' | 'ink';
export const LAYERS: readonly Layer[] = ['fill', 'ink'];
type Colours = (Colour | undefined)[];

export interface TableColours {
  /** The colour of each column that differs as a whole from the others. It is marked once, in the header. */
  columns: Colours;
  /** The colours that set cells of this row apart. */
  of(row: PaintedRow): Colours;
}

/** Designs are mostly blue or grey, so a pattern in those colours needs fewer rows to count as one. */
const fewestInPattern = (colour: Colour) => (isSignal(colour) ? 3 : 2);
/** Long tables lose the rhythm of their stripes at subtotals and gaps. */
const LOOSE_STRIPES = { fewest: 5, share: 0.75 };
const MOST_OF_A_COLUMN = { signal: 0.9, other: 0.5 };

/** The colour of half of a row or more. */
function bandOf(row: PaintedRow, layer: Layer): Colour | undefined {
  const colours = row.filter(({ text }) => text).map((cell) => cell[layer]);
  const covers = (colour: Colour | undefined) => 2 * colours.filter((one) => one === colour).length >= colours.length;
  return [colours[0], colours[colours.length >> 1], colours.at(-1)].find(covers);
}

/** Whether a row is a total, or the heading of a group of rows. Its design is then its own. */
function isOfOtherKind(row: PaintedRow, layer: Layer): boolean {
  const label = row.find(({ text }) => text);
  if (!label || isTotalsLabel(label.text)) return label !== undefined;
  if (row.length === 1 || row.findLast(({ text }) => text) !== row[0]) return false;
  const colour = label[layer];
  const isBand = row.every((cell) => cell[layer] === colour);
  return isBand || (colour !== undefined && !isSignal(colour));
}

/** Whether a colour fills every second row. A row of another colour may hide a stripe. */
function isStriped(bands: Colours, colour: Colour): boolean {
  const count = bands.filter((band) => band === colour).length;
  const first = bands.indexOf(colour);
  const isRegular = bands.every((band, row) => ((row - first) % 2 === 0 ? band : band !== colour));
  if (bands.length === 1) return !isSignal(colour);
  if (isRegular) return count >= Math.max(fewestInPattern(colour), bands.length / 3);
  const changes = bands.filter((band, row) => row > 0 && (band === colour) !== (bands[row - 1] === colour)).length;
  return !isSignal(colour) && count >= LOOSE_STRIPES.fewest && changes >= LOOSE_STRIPES.share * (bands.length - 1);
}

/** The colour of a column in which no cell is plain, from how many cells have each colour. */
function colourOfColumn(counts: ReadonlyMap<Colour | undefined, number> = new Map()): Colour | undefined {
  if (counts.has(undefined)) return undefined;
  const cells = sumOf([...counts.values()], Number);
  const isMost = (colour: Colour, count: number) =>
    count >= fewestInPattern(colour) && count > MOST_OF_A_COLUMN[isSignal(colour) ? 'signal' : 'other'] * cells;
  return [...counts].find(([colour, count]) => colour && isMost(colour, count))?.[0];
}

function layerColours(body: Rows<PaintedRow>, layer: Layer): TableColours {
  // Stripes may go on through totals and headings, or leave them out.
  const [bands, dataBands]: [Colours, Colours] = [[], []];
  const counts: Record<'filled' | 'empty', Map<Colour | undefined, number>>[] = [];
  for (let index = 0; index < body.length; index++) {
    const row = body.at(index) ?? [];
    bands.push(bandOf(row, layer));
    if (isOfOtherKind(row, layer)) continue;
    dataBands.push(bands.at(-1));
    row.forEach(({ text, [layer]: colour }, column) => {
      counts[column] ??= { filled: new Map(), empty: new Map() };
      const alike = text ? counts[column].filled : counts[column].empty;
      alike.set(colour, (alike.get(colour) ?? 0) + 1);
    });
  }
  const stripes = [...new Set(layer === 'fill' ? bands : [])].filter(
    (colour) => colour && (isStriped(bands, colour) || isStriped(dataBands, colour)),
  );
  const grounds = counts.map(({ filled, empty }) => colourOfColumn(filled.size > 0 ? filled : empty));
  const used = grounds.filter((_, column) => counts[column]?.filled.size);
  const standsOut = (colour: Colour | undefined) => used.slice(isSignal(colour) ? 0 : 1).some((one) => one !== colour);
  return {
    // The first column holds the labels, and so is of another kind than the rest.
    columns: grounds.map((colour, column) =>
      column > 0 && counts[column]?.filled.size && standsOut(colour) ? colour : undefined,
    ),
    of(row) {
      const band = bandOf(row, layer);
      // The figures of a total may be red, where its label is not.
      const isOwn = isOfOtherKind(row, layer) && (!isSignal(band) || row.find(({ text }) => text)?.[layer] === band);
      const design = isOwn || stripes.includes(band) ? band : undefined;
      const apart = row.map(({ text, [layer]: colour }, column) =>
        // An empty cell's colour is all that it says, as in a plan by weeks, unless its row has that colour too.
        colour === design || colour === grounds[column] || (!text && (layer === 'ink' || colour === band))
          ? undefined
          : colour,
      );
      if (!apart.some(Boolean)) return apart;
      // Blue and grey cover whole blocks of rows, so a row of them has one mark, on its label.
      const label = row.findIndex(({ text }) => text);
      const values = apart.filter((_, column) => column > label && row[column]?.text);
      const isWhole = band && !isSignal(band) && values.length > 1 && values.every((colour) => colour === band);
      return isWhole
        ? apart.map((colour, column) => (column === label ? band : row[column]?.text ? undefined : colour))
        : apart;
    },
  };
}

/** Judges the colours of the rows under a table's header. A long table saves time by naming the layers that it has. */
export function tableColours(body: Rows<PaintedRow>, layers = LAYERS): TableColours {
  const judged = layers.map((layer) => layerColours(body, layer));
  const either = ([first = [], second = []]: Colours[]) => first.map((colour, column) => colour ?? second[column]);
  return {
    columns: either(judged.map(({ columns }) => columns)),
    of: (row) => either(judged.map(({ of }) => of(row))),
  };
}

/** Whether like things, such as the boxes on a slide, differ in colour for a reason. A design gives each its own. */
function differInColour(colours: Colours): boolean {
  const kinds = new Set(colours).size;
  return colours.length > 2 && kinds > 1 && (kinds < colours.length || colours.every(isSignal));
}

/**
 * The boxes of a slide whose colour says something: it differs among those that are alike by one of the `kinds`, or it
 * is one of several colours of a traffic light.
 */
export function toldApart<Box>(
  boxes: readonly Box[],
  colourOf: (box: Box) => Colour | undefined,
  kinds: readonly ((box: Box) => unknown)[],
): Map<Box, Colour> {
  const signals = boxes.filter((box) => isSignal(colourOf(box)));
  const unlike = kinds.flatMap((kindOf) =>
    [...groupBy(boxes, kindOf)].flatMap(([kind, alike]) => (kind && differInColour(alike.map(colourOf)) ? alike : [])),
  );
  const telling = [...unlike, ...(new Set(signals.map(colourOf)).size > 1 ? signals : [])];
  return new Map(
    telling.flatMap((box) => {
      const colour = colourOf(box);
      return colour ? [[box, colour] as const] : [];
    }),
  );
}

/** The colour that most of the characters have. */
export function mainInk(texts: readonly { text: string; ink?: Colour }[]): Colour | undefined {
  const weights = [...groupBy(texts, ({ ink }) => ink)].map(([ink, same]) => ({
    ink,
    characters: sumOf(same, ({ text }) => text.length),
  }));
  return weights.sort((a, b) => b.characters - a.characters)[0]?.ink;
}

export const ADDRESS = /^\s*(?:https?:|www\.|[^\s@]+@\S+\s*$)/;
const isWorded = ({ text, look }: Span) => !look.designed && /[\p{L}\p{N}]/u.test(text) && !ADDRESS.test(text);

/** `isWhite` says that all its letters are. */
export type Inked = Block & { kind: 'text'; isWhite?: boolean };

const isUnseen = ({ look }: Span) => look.white && !look.ink && !look.highlight && !look.isShaded;

/** A paragraph with marks on the words that a colour sets apart. A colour that all of it has becomes its `ink`. */
export function inkedParagraph(spans: readonly Span[]): Inked {
  if (!spans.some(isUnseen)) return colouredParagraph(spans);
  const words = spans.filter(isWorded);
  // White words beside coloured ones stand on a dark ground.
  const hasBlack = words.some(({ look }) => !look.white && !look.ink && !look.highlight);
  if (!hasBlack) return { ...colouredParagraph(spans), isWhite: words.length > 0 && words.every(isUnseen) };
  return colouredParagraph(
    stretchesOf(spans, 'white').flatMap((stretch) =>
      stretch.every(isUnseen) && stretch.some(isWorded) ? { text: inWhite(markedText(stretch)), look: PLAIN } : stretch,
    ),
  );
}

function colouredParagraph(spans: readonly Span[]): Inked {
  const words = spans.some(({ look }) => look.ink) ? spans.filter(isWorded) : [];
  const inks = words.map(({ text, look }) => ({ text, ink: look.ink }));
  if (!inks.some(({ ink }) => ink)) return { kind: 'text', text: markedText(spans) };
  const ink = inks.every((one) => one.ink) ? mainInk(inks) : undefined;
  // "Note:" at the start of a paragraph is a heading.
  const end = spans.findIndex(({ look }) => look.ink !== spans[0]?.look.ink);
  const isLabel = /:\s*$/.test(spans[end - 1]?.text ?? '') || /^\s*:/.test(spans[end]?.text ?? '');
  const marked = spans.map((span, index) => {
    const { text, look } = span;
    const isApart = look.ink !== ink && !look.designed && !ADDRESS.test(text) && !(isLabel && index < end);
    return isApart ? { text, look: { ...look, highlight: look.highlight ?? look.ink } } : span;
  });
  return { kind: 'text', text: markedText(marked), ...(ink && { ink }) };
}

const LIST_MARK = /^\s*(?:[-•] |\w{1,3}[.)] )?/;
/** A few words without a figure, a bullet or a full stop are a heading or a label. */
export const HEADING = /^[^\d\s•-][^\d.!?。]{0,60}$/;

/** Marks the paragraphs whose colour is not that of the text around them. */
export function withInkMarks(blocks: readonly Block[]): readonly Block[] {
  const texts: Inked[] = blocks.filter((block) => block.kind === 'text');
  if (!texts.some(({ ink, isWhite }) => ink || isWhite)) return blocks;
  const prose = texts.filter(({ text }) => !text.startsWith('[') && !HEADING.test(text));
  // Nobody sets a document in red or green, however much of it has that colour.
  const main = mainInk(prose);
  const usual = isSignal(main) && prose.some(({ ink }) => !ink) ? undefined : main;
  const apart = new Set<Block>(prose.filter(({ ink }) => ink !== usual));
  const isOnDark = (prose.length > 0 ? prose : texts).every(({ isWhite }) => isWhite);
  const white = new Set<Block>(isOnDark ? [] : texts.filter(({ isWhite }) => isWhite));
  return blocks.map((block) => {
    if (white.has(block)) return paragraph(inWhite(textOf(block)));
    if (block.kind !== 'text' || !block.ink || !apart.has(block)) return block;
    if (block.text.includes('==')) return paragraph(`${block.text} ${block.ink}`);
    const [mark = ''] = LIST_MARK.exec(block.text) ?? [];
    return paragraph(mark + inColour(block.text.slice(mark.length), block.ink));
  });
}
