// What a page is read into, by PDFium or by OCR. Positions are in points from the top left of the page as shown.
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

export interface Line extends Stretch {
  baseline: number;
  /** Where wide gaps divide it, as in a table's row. */
  cells?: Stretch[];
  /** Of its first word. */
  style: Style;
  /** The style changes along the line, as after a run-in heading. */
  mixed?: boolean;
  /** It does not run left to right across the page, like a stamp in the margin or an axis title. */
  turned?: boolean;
}

export interface Layout {
  width: number;
  height: number;
  lines: Line[];
  marks: Mark[];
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
  /** A shape curves or slants. A block is a dark rectangle, too thick to be a rule. */
  kind: 'image' | 'shape' | 'block';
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
}

/** A mark's share of its page. A logo has the same key on every page. */
export interface Patch {
  key: string;
  share: number;
}

export interface Figures {
  images: Patch[];
  shapes: Patch[];
  /** It has bars, or a figure's caption. */
  hasChart: boolean;
  characters: number;
  garbled: boolean;
}
