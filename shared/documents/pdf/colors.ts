// Colours are numbers of the form 0xRRGGBB.

export const WHITE = 0xffffff;

const channelsOf = (color: number) => [color >> 16, (color >> 8) & 0xff, color & 0xff];

/** From 0 for black to 255 for white. */
export const lightnessOf = (color: number): number =>
  0.3 * (color >> 16) + 0.6 * ((color >> 8) & 0xff) + 0.1 * (color & 0xff);

/** From 0 for a grey to 255 for a pure hue. */
export const saturationOf = (color: number): number => Math.max(...channelsOf(color)) - Math.min(...channelsOf(color));

/** No fill, or one that cannot be told from the paper. */
export const isBlank = (fill: number | undefined): boolean => fill === undefined || lightnessOf(fill) > 250;
