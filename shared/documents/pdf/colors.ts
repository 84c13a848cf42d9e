// Colours are numbers of the form 0xRRGGBB.
import { lightnessOf } from '../colours.ts';

export const WHITE = 0xffffff;

/** No fill, or one that cannot be told from the paper. */
export const isBlank = (fill: number | undefined): boolean => fill === undefined || lightnessOf(fill) > 250;
