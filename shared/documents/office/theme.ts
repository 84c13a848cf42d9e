// The colours that a file names by their place in its theme, such as "accent2".
import { type Colour, fillColour, tinted } from '../colours.ts';
import { attribute, childAt, childrenOf, type Element, valueAt } from '../markup-tree.ts';
import { ofType, type Part } from './archive.ts';

/** The RGB of each colour, by its name. */
export type Theme = ReadonlyMap<string | undefined, string | undefined>;

const WHOLE = 100_000;
/** Text and background count as black and white in any theme. Their tints are the greys. */
const PAPER_AND_INK: Theme = new Map(Object.entries({ tx1: '000000', dk1: '000000', bg1: 'ffffff', lt1: 'ffffff' }));

export const readColourScheme = async (parts: readonly Part[]) =>
  childAt(await ofType(parts, 'theme')?.root(), 'themeElements', 'clrScheme');

export const readTheme = async (parts: readonly Part[]) => themeOf(await readColourScheme(parts));

export function themeOf(scheme: Element | undefined): Theme {
  const own = childrenOf(scheme).map((entry) => [entry.name, valueAt(entry, 'srgbClr')] as const);
  const theme = new Map([...own, ...PAPER_AND_INK]);
  return theme.set('tx2', theme.get('dk2')).set('bg2', theme.get('lt2'));
}

/** The RGB of a colour in a drawing or on a slide, which is the child of this element. */
export function rgbIn(element: Element | undefined, theme: Theme = PAPER_AND_INK): string | undefined {
  const named = childAt(element, 'schemeClr');
  if (!named) return valueAt(element, 'srgbClr');
  const [kept = 1, added, tint] = ['lumMod', 'lumOff', 'tint'].map((name) => {
    const value = valueAt(named, name);
    return value ? Number(value) / WHOLE : undefined;
  });
  return tinted(theme.get(attribute(named, 'val')), added ?? (tint ? 1 - tint : kept - 1));
}

/** The colour that a shape or a slide's cell is filled with: its own, or else that of its style. */
export function fillOf(owner: Element, theme?: Theme): Colour | undefined {
  const properties = childAt(owner, 'spPr') ?? childAt(owner, 'tcPr');
  const fill = childAt(properties, 'solidFill') ?? childAt(properties, 'noFill') ?? childAt(owner, 'style', 'fillRef');
  return fillColour(rgbIn(fill, theme));
}

/** The colour of a cell or a paragraph in Word, which usually writes the RGB beside the theme's name for it. */
export function shadingOf(shading: Element | undefined, theme: Theme): Colour | undefined {
  if (!shading) return undefined;
  const rgb = attribute(shading, 'fill') ?? 'auto';
  if (rgb !== 'auto') return fillColour(rgb);
  const strength = Number.parseInt(attribute(shading, 'themeFillTint') ?? 'ff', 16) / 255;
  return fillColour(tinted(theme.get(attribute(shading, 'themeFill')), 1 - strength));
}

/** A workbook names its theme's colours by their places in this list. */
const THEME_COLOURS = 'lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6'.split(' ');
/** The old palette, from 8. Its first eight colours are also 0 to 7. */
const PALETTE = `000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff 800000 008000 000080 808000 800080 008080
  c0c0c0 808080 9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff 000080 ff00ff ffff00 00ffff 800080 800000 008080
  0000ff 00ccff ccffff ccffcc ffff99 99ccff ff99cc cc99ff ffcc99 3366ff 33cccc 99cc00 ffcc00 ff9900 ff6600 666699 969696
  003366 339966 003300 333300 993300 993366 333399 333333`.split(/\s+/);

export const paletteColour = (index: number) => PALETTE[index < 8 ? index : index - 8];

/** The RGB of a colour in a workbook. */
export function workbookRgb(colour: Element | undefined, theme: Theme = PAPER_AND_INK): string | undefined {
  const { rgb, theme: place, indexed, tint } = colour?.attributes ?? {};
  const named = place ? theme.get(THEME_COLOURS[Number(place)]) : paletteColour(Number(indexed));
  return tinted(rgb ?? named, Number(tint) || 0);
}
