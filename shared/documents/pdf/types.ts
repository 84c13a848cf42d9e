// What a page is read into, by PDFium or by OCR. Positions are in points from the top left of the page as shown.
import type { Colour } from '../colours.ts';
import type { Section } from '../types.ts';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Style {
  size: number;
  font: string;
  bold: boolean;
  italic: boolean;
  color: number;
}

/** Words that stand together on a line. */
export interface Stretch {
  text: string;
  left: number;
  right: number;
}

/** A word, or the part of one that is set in one way. */
export interface Word extends Stretch {
  baseline: number;
  style: Style;
  turned: boolean;
  /** What the page's text has before it: nothing, a space, or what PDFium takes for the end of a line. */
  joint: '' | ' ' | '\n';
  /** A gap and no space parts it from the word before, on a page that draws its spaces. So it starts a cell. */
  tabbed?: boolean;
  /** Its offset in the page's text, where its characters can be looked up one by one. */
  start?: number;
  markup?: Markup;
}

export interface Markup {
  struck?: boolean;
  highlighted?: Colour;
}

export interface Line extends Stretch {
  baseline: number;
  /** The parts that gaps divide it into, as in a table's row. */
  cells?: Stretch[];
  /** Of its first word. */
  style: Style;
  /** The style changes along the line, as after a run-in heading. */
  mixed?: boolean;
  /** It does not run left to right across the page, like a stamp in the margin or an axis title. */
  turned?: boolean;
  tabbed?: boolean;
}

/** Words with no wide gap between them: a line of a paragraph, or of a table's cell. */
export interface Phrase extends Line {
  /** Its place in the order of drawing. */
  order: number;
  /** The phrase that is drawn next stands under it, as the next line of a paragraph or a cell does. */
  leadsDown: boolean;
  /** It stands under the phrase that was drawn before it. */
  followsDown: boolean;
}

/** The phrases that are level with each other, in the order in which they are read. */
export interface Row {
  baseline: number;
  size: number;
  cells: Phrase[];
  /** A cell to the right, which is drawn after this row's, starts above it. So this is no new row of a table. */
  tied?: boolean;
}

export interface Layout {
  width: number;
  height: number;
  /** In the order in which the page draws them. */
  lines: Line[];
  marks: Mark[];
  /** Straight lines, level or upright. */
  rules?: Box[];
  /** It shows something whose meaning its text may miss, such as a stroke of a pen. */
  unsure?: boolean;
  /** The colour of some words sets them apart. */
  hasInks?: boolean;
  /** Its fonts do not say what their characters are. */
  unmapped?: boolean;
}

/** What a PDF says of itself. */
export interface Catalog {
  pageCount: number;
  encrypted: boolean;
  bookmarks: Section[];
  /** One for each page; empty where it declares none. */
  labels: string[];
}

/** Something that a page shows besides its text. */
export interface Mark extends Box {
  /** A shape curves or slants. A block is a filled rectangle, too thick to be a rule, and a frame is an outlined one. */
  kind: 'image' | 'shape' | 'block' | 'frame';
  /** The colour that fills it, as 0xRRGGBB. */
  fill?: number;
  outlined?: boolean;
  /** How many text objects are drawn before it, and so lie under it. */
  textsBefore?: number;
  /** An image's length in the file, which tells a logo's repeats from other images in its place. */
  bytes?: number;
}

/** A few lines that stand apart and are short enough to be a heading. */
export interface Candidate {
  title: string;
  style: Style;
  /** From 0 at the top of the page to 1 at the bottom. */
  position: number;
  /** There is more room above it than between the lines of a paragraph. */
  spaced: boolean;
  /** Running text follows it closely, as it does not a table's header or a chart's label. */
  leadsText: boolean;
  /** The text goes on in the same line. */
  runIn: boolean;
}

/** All that the rules over a whole document need of one page. */
export interface PageReading {
  text: string;
  /** The topmost and bottommost lines, where headers, footers and page numbers stand. */
  margins: string[];
  landscape: boolean;
  candidates: Candidate[];
  /** The style of most of its text, and how many characters are set in it. */
  body?: { style: Style; characters: number };
  captions: string[];
  figures: Figures;
  /** Colour sets some of its words or cells apart. */
  hasColours?: boolean;
}

/** A mark's share of its page. A logo has the same key on every page. */
export interface Patch {
  key: string;
  share: number;
}

export interface Figures {
  images: Patch[];
  shapes: Patch[];
  /** It has bars, linked boxes or a figure's caption. */
  hasChart: boolean;
  /** Its text may not say what the page says. */
  unsure: boolean;
  characters: number;
  garbled: boolean;
}
