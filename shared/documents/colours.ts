// Colour that says something, such as a marker pen or a red cell in a status table. It is written as a square of that
// colour, which has no letters to get in the way of a search.

export type Colour = '🟥' | '🟧' | '🟨' | '🟩' | '🟦' | '🟪';

export const YELLOW = '🟨';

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

/** Out of 255. Anything paler or greyer is a background, such as the bands of a table. */
const LEAST_CHROMA = 40;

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
  }),
);

/** The colour of a name or of hexadecimal RGB, unless it is pale or grey. `strength` is below 1 for a tint. */
export function colourOf(value = '', strength = 1): Colour | undefined {
  const hex = NAMED.get(value.toLowerCase().replace(/^(?:dark|light)/, '')) ?? /[\da-f]{6}$/i.exec(value)?.[0];
  if (!hex) return undefined;
  const [red = 0, green = 0, blue = 0] = Buffer.from(hex, 'hex');
  const most = Math.max(red, green, blue);
  const chroma = most - Math.min(red, green, blue);
  if (chroma * strength < LEAST_CHROMA) return undefined;
  const sixths =
    most === red ? (green - blue) / chroma : most === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (60 * sixths + 360) % 360;
  return HUES.find(([end]) => hue < end)?.[1];
}

/** Blue and purple are nearly always design. */
export const isSignal = (colour: Colour | undefined) => colour !== undefined && colour !== '🟦' && colour !== '🟪';

/** The plain red of the palette, in which people set what is disputed or overdue. A design uses a red of its own. */
export const isWarningRed = (value = '') => /^(?:red|(?:#|ff|00)?(?:ff|ee)0000)$/i.test(value);
