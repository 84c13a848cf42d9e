// What a cell's font and fill add to its value.
import { type Colour, fillColour, inkColour, isSignal, isWhite } from '../colours.ts';
import { childAt, type Element } from '../markup-tree.ts';
import { type Theme, workbookRgb } from '../office/theme.ts';

export interface CellLook {
  struck?: boolean;
  fill?: Colour;
  ink?: Colour;
  /** Its letters are white, and so unseen unless it has a fill. */
  white?: boolean;
}

/** Underlined blue is a link. */
export function inkOfCell(rgb: string | undefined, isUnderlined: boolean): Colour | undefined {
  const ink = inkColour(rgb);
  return isUnderlined && !isSignal(ink) ? undefined : ink;
}

export const colourOfFont = (font: Element | undefined, theme: Theme) =>
  inkOfCell(workbookRgb(childAt(font, 'color'), theme), childAt(font, 'u') !== undefined);

export const isWhiteFont = (font: Element | undefined, theme: Theme) =>
  isWhite(workbookRgb(childAt(font, 'color'), theme));

/** The colour of a cell's fill. That of a conditional format has no pattern, and is named as the background. */
export function colourOfFill(fill: Element | undefined, theme: Theme, layer = 'fgColor'): Colour | undefined {
  const pattern = childAt(fill, 'patternFill');
  const { patternType = layer === 'fgColor' ? 'none' : 'solid' } = pattern?.attributes ?? {};
  if (patternType === 'none') return undefined;
  // Hatching in black looks grey.
  return fillColour(workbookRgb(childAt(pattern, layer), theme) ?? (patternType === 'solid' ? undefined : 'grey'));
}
