// A colour is written as a square of that colour, which has no letters to get in the way of a search.

export const COLOURS = ['🟥', '🟧', '🟨', '🟩', '🟦', '🟪', '⬜'] as const;
export type Colour = (typeof COLOURS)[number];

export const YELLOW = '🟨';
const GREY = '⬜';

/** Each colour with the hue, in degrees, at which it ends. */
const HUES: [number, Colour][] = [
  [15, '🟥'],
  [40, '🟧'],
  [70, YELLOW],
  [170, '🟩'],
  [255, '🟦'],
  [325, '🟪'],
  [360, '🟥'],
];

/** Out of 255: how far from grey a colour must be to have a hue. A large area shows it sooner than letters do. */
const LEAST_CHROMA = { marker: 40, fill: 12, ink: 45 };
/** Out of 255. Darker letters pass for black. Lighter ones stand on a dark ground, and a lighter fill is the paper. */
const GREYS = { darkestInk: 115, lightestInk: 220, lightestFill: 246 };

const NAMED = new Map(
  Object.entries({
    red: 'ff0000',
    pink: 'ff8080',
    orange: 'ff8000',
    yellow: 'ffff00',
    gold: 'ffd700',
    green: '00ff00',
    lime: '00ff00',
    cyan: '00ffff',
    aqua: '00ffff',
    blue: '0000ff',
    magenta: 'ff00ff',
    fuchsia: 'ff00ff',
    purple: '800080',
    navy: '000080',
    teal: '008080',
    maroon: '800000',
    crimson: 'dc143c',
    gray: 'a0a0a0',
    grey: 'a0a0a0',
    silver: 'c0c0c0',
  }),
);

/** A name or hexadecimal RGB, as a number of the form 0xRRGGBB. */
function rgbOf(value: string | number = ''): number | undefined {
  if (typeof value === 'number') return value;
  const hex = /[\da-f]{6}$/i.exec(value)?.[0] ?? NAMED.get(value.toLowerCase().replace(/^(?:dark|light)/, ''));
  return hex ? Number.parseInt(hex, 16) : undefined;
}

const channelsOf = (rgb: number) => [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff] as const;

/** From 0 for black to 255 for white. */
export const lightnessOf = (rgb: number): number => 0.3 * (rgb >> 16) + 0.6 * ((rgb >> 8) & 0xff) + 0.1 * (rgb & 0xff);

export const WHITE = 0xffffff;

/** No fill, or one that cannot be told from the paper. */
export const isBlank = (fill: number | undefined): boolean => fill === undefined || lightnessOf(fill) > 250;

/** From 0 for a grey to 255 for a pure hue. */
export function saturationOf(rgb: number): number {
  const [red, green, blue] = channelsOf(rgb);
  return Math.max(red, green, blue) - Math.min(red, green, blue);
}

/** A colour mixed with white, by a share up to 1, or with black, by one down to -1. */
export function tinted(value: string | undefined, tint: number): string | undefined {
  const rgb = rgbOf(value);
  if (rgb === undefined) return undefined;
  const mixed = channelsOf(rgb).map((channel) => channel + tint * (tint > 0 ? 255 - channel : channel));
  return Buffer.from(mixed).toString('hex');
}

function hueOf(rgb: number, leastChroma: number): Colour | undefined {
  const chroma = saturationOf(rgb);
  if (chroma < leastChroma) return undefined;
  const [red, green, blue] = channelsOf(rgb);
  const most = Math.max(red, green, blue);
  const sixths =
    most === red ? (green - blue) / chroma : most === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (60 * sixths + 360) % 360;
  return HUES.find(([end]) => hue < end)?.[1];
}

/** The colour of a marker pen, which is neither pale nor grey. */
export const markerColour = (value: string | number | undefined) => hueOf(rgbOf(value) ?? 0, LEAST_CHROMA.marker);

/** The colour of a cell or a shape, unless it is white. */
export function fillColour(value: string | number | undefined): Colour | undefined {
  const rgb = rgbOf(value) ?? 0xffffff;
  return hueOf(rgb, LEAST_CHROMA.fill) ?? (lightnessOf(rgb) <= GREYS.lightestFill ? GREY : undefined);
}

/** The colour of letters, unless it is black or white. */
export function inkColour(value: string | number | undefined): Colour | undefined {
  const rgb = rgbOf(value);
  if (!rgb) return undefined;
  const lightness = lightnessOf(rgb);
  const isGrey = lightness >= GREYS.darkestInk && lightness <= GREYS.lightestInk;
  return hueOf(rgb, LEAST_CHROMA.ink) ?? (isGrey ? GREY : undefined);
}

/** The colours of a traffic light, which a design seldom uses. */
export const isSignal = (colour: Colour | undefined) => colour !== undefined && '🟥🟧🟨🟩'.includes(colour);

/** The plain red of the palette, in which people set what is disputed or overdue. A design uses a red of its own. */
export const isWarningRed = (value = '') => /^(?:red|(?:#|ff|00)?(?:ff|ee)0000)$/i.test(value);

export const isWhite = (value = '') => /^(?:white|#?f{6})$/i.test(value);
