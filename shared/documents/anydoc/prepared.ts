import { type Block, paragraph } from '../blocks.ts';
import { COLOURS, type Colour, fillColour, inkColour, isWarningRed, isWhite, markerColour } from '../colours.ts';
import type { Look } from '../spans.ts';

/** A file as anydoc is given it, and what anydoc will not say of it. */
export interface Prepared {
  bytes: Uint8Array;
  before?: Block[];
  after?: Block[];
  /** A warning that holds for any part, and so ends each of them. */
  notice?: string;
  /** Ends each part that has a table. */
  tableNotice?: string;
}

/** anydoc runs slides together, so each is announced by a paragraph of this. No document uses the character. */
export const SLIDE_BREAK = '\u{10FFFD}';

/** Starts a footnote that stands in for what anydoc would drop, and is followed by its label: "~aside~Comment: …". */
export const ASIDE = '~aside~';

type Coded = Look & { fill?: Colour };

/** anydoc reports no colours and no raised text, so they go through it as characters that no document uses. */
const FIRST_CODE = 0x10ff00;
const CODES: Coded[] = [
  {},
  ...['fill', 'ink', 'highlight'].flatMap((layer) => COLOURS.map((colour) => ({ [layer]: colour }))),
  { white: true },
  { shift: 'raised' },
  { shift: 'lowered' },
];
export const LOOK_CODE = /([\u{10FF00}-\u{10FF18}])/gu;

export const END_CODE = String.fromCodePoint(FIRST_CODE);

export const codeOf = <Layer extends keyof Coded>(layer: Layer, value: Coded[Layer]) =>
  String.fromCodePoint(FIRST_CODE + CODES.findIndex((code) => code[layer] === value));

export const meaningOf = (code: string) => CODES[(code.codePointAt(0) ?? 0) - FIRST_CODE] ?? {};

/** Text between the codes that start and end its look. `write` spells a code as the file's format needs it. */
export function withCodes(
  text: string,
  { highlight, ink, white, shift }: Look,
  write = (code: string) => code,
): string {
  const colour = highlight ? codeOf('highlight', highlight) : ink ? codeOf('ink', ink) : white && codeOf('white', true);
  const codes = (colour || '') + (shift ? codeOf('shift', shift) : '');
  return codes && text.trim() ? write(codes) + text + write(END_CODE) : text;
}

/** The look of letters in one colour on a ground of another, each given as RGB. */
export const lookOfColours = (letters: string | undefined, ground: string | undefined): Look => ({
  highlight: markerColour(ground) ?? (isWarningRed(letters) ? '🟥' : undefined),
  ink: fillColour(ground) ?? inkColour(letters),
  white: isWhite(letters),
});

export const TRACKED_CHANGES = paragraph(
  '[This file has tracked changes, not yet accepted. What they delete is struck out.]',
);

const RAISED = new Map(Array.from('0123456789+-−', (plain, index) => [plain, '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'[index]]));

/** For a file whose text has no room for a mark. */
export const raisedCharacter = (character: string) => RAISED.get(character) ?? character;
