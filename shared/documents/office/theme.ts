// The colours that a file names by their place in its theme, such as "accent2".
import { type Colour, colourOf } from '../colours.ts';
import { attribute, childAt, childrenOf, type Element, valueAt } from '../markup-tree.ts';
import { ofType, type Part } from './archive.ts';

/** The RGB of each accent. The colours for text and background single nothing out. */
export type Theme = ReadonlyMap<string | undefined, string | undefined>;

const WHOLE = 100_000;

export async function readTheme(parts: readonly Part[]): Promise<Theme> {
  const scheme = childAt(await ofType(parts, 'theme')?.root(), 'themeElements', 'clrScheme');
  const accents = childrenOf(scheme).filter(({ name }) => name.startsWith('accent'));
  return new Map(accents.map((accent) => [accent.name, valueAt(accent, 'srgbClr')]));
}

/** The colour that the properties of a shape, or of a slide's cell, fill it with. */
export function fillOf(properties: Element | undefined, theme?: Theme): Colour | undefined {
  const fill = childAt(properties, 'solidFill');
  const strength = Number(valueAt(fill, 'schemeClr', 'lumMod') ?? valueAt(fill, 'schemeClr', 'tint') ?? WHOLE) / WHOLE;
  return colourOf(valueAt(fill, 'srgbClr') ?? theme?.get(valueAt(fill, 'schemeClr')), strength);
}

/** The colour of a cell in Word, which usually writes the RGB beside the theme's name for it. */
export function shadingOf(shading: Element | undefined, theme: Theme): Colour | undefined {
  const rgb = attribute(shading, 'fill') ?? 'auto';
  if (rgb !== 'auto') return colourOf(rgb);
  const strength = Number.parseInt(attribute(shading, 'themeFillTint') ?? 'ff', 16) / 255;
  return colourOf(theme.get(attribute(shading, 'themeFill')), strength);
}
