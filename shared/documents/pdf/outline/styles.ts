import type { Style } from '../types.ts';

export interface StyleUse {
  style: Style;
  characters: number;
}

export const styleKey = ({ size, font, bold, color }: Style): string => `${size} ${font} ${bold} ${color}`;

export const isSameStyle = (a: Style, b: Style): boolean =>
  a.size === b.size && a.font === b.font && a.bold === b.bold && a.color === b.color;

export const isUpperCase = (text: string): boolean => /\p{Lu}{2}/u.test(text) && !/\p{Ll}{2}/u.test(text);

export function commonestStyle(uses: readonly StyleUse[]): StyleUse | undefined {
  const totals = new Map<string, StyleUse>();
  let commonest: StyleUse | undefined;
  for (const { style, characters } of uses) {
    const key = styleKey(style);
    const total = { style, characters: characters + (totals.get(key)?.characters ?? 0) };
    totals.set(key, total);
    if (total.characters > (commonest?.characters ?? 0)) commonest = total;
  }
  return commonest;
}
