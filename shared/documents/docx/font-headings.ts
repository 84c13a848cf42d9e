import { type Block, heading } from '../blocks.ts';

/** The smallest size in a paragraph, and whether all of it is bold. */
export interface Font {
  size: number;
  bold: boolean;
}

const LONGEST_HEADING = 120;
const DEEPEST_LEVEL = 3;
/** A document that has fewer has a title at most, and its writer did not use styles. */
export const ENOUGH_STYLED_HEADINGS = 3;

/** Without heading styles, the headings are the short lines that are larger or bolder than the body. */
export function withFontHeadings(blocks: readonly Block[], fonts: ReadonlyMap<Block, Font>): readonly Block[] {
  if (blocks.filter(({ kind }) => kind === 'heading').length >= ENOUGH_STYLED_HEADINGS) return blocks;
  const rankOf = ({ size, bold }: Font) => size + (bold ? 0.5 : 0);
  const lines = blocks.flatMap((block) => {
    const font = fonts.get(block);
    return font && block.kind === 'text' ? [{ block, text: block.text, rank: rankOf(font) }] : [];
  });

  const characters = new Map<number, number>();
  for (const { rank, text } of lines) characters.set(rank, (characters.get(rank) ?? 0) + text.length);
  const [body = 0] = [...characters].sort((a, b) => b[1] - a[1])[0] ?? [];

  const readsAsTitle = (text: string) =>
    text.length <= LONGEST_HEADING && /\p{L}/u.test(text) && !/^\s*- |[,;]$/.test(text);
  const titles = lines.filter(({ rank, text }) => rank > body && readsAsTitle(text));
  const ranks = [...new Set(titles.map(({ rank }) => rank))].sort((a, b) => b - a);
  const headings = new Map<Block, Block>(
    titles.map(({ block, text, rank }) => [block, heading(text, Math.min(ranks.indexOf(rank) + 1, DEEPEST_LEVEL))]),
  );
  return blocks.map((block) => headings.get(block) ?? block);
}
