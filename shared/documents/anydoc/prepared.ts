import { type Block, paragraph } from '../blocks.ts';
import type { Colour } from '../colours.ts';

/** A file as anydoc is given it, and what anydoc will not say of it. */
export interface Prepared {
  bytes: Uint8Array;
  before?: Block[];
  after?: Block[];
  /** A warning that holds for any part, and so ends each of them. */
  notice?: string;
}

/** anydoc runs slides together, so each is announced by a paragraph of this. No document uses the character. */
export const SLIDE_BREAK = '\u{10FFFD}';

/** Starts a footnote that stands in for what anydoc would drop, and is followed by its label: "~aside~Comment: …". */
export const ASIDE = '~aside~';

/** Stands in a table's cell for its colour, since anydoc reports no fills. It is ASCII, which anydoc keeps in one run. */
export const fillNote = (colour: Colour) => `~fill~${colour.codePointAt(0)}~`;
export const FILL_NOTE = /~fill~(\d{6})~/g;

export const TRACKED_CHANGES = paragraph(
  '[This file has tracked changes, not yet accepted. What they delete is struck out.]',
);

/** Raised figures are marked, or ten to the sixth would read as 106. */
export const raised = (text: string) => (/^[-−+]?\d/.test(text) ? `^${text}` : text);
