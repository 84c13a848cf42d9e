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

export interface Line {
  text: string;
  left: number;
  right: number;
  baseline: number;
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
  /** A shape has curves or many corners. A block is a filled rectangle, too thick to be a rule. */
  kind: 'image' | 'shape' | 'block';
}

/** A few lines that stand apart and are short enough to be a heading. */
export interface Candidate {
  title: string;
  style: Style;
  /** From 0 at the top of the page to 1 at the bottom. */
  position: number;
  centered: boolean;
}

/** All that the rules over a whole document need of one page. */
export interface PageReading {
  text: string;
  /** The topmost and bottommost lines, where headers, footers and page numbers stand. */
  margins: string[];
  candidates: Candidate[];
  /** How many characters are set in each size. */
  sizes: [size: number, characters: number][];
  captions: string[];
  figures: Figures;
}

export interface Figures {
  /** The larger images, each with its share of the page. A logo has the same `place` on many pages. */
  images: { place: string; share: number }[];
  shapes: number;
  /** Its words, if it has any, can be had only from a picture of it. */
  unread: boolean;
}
