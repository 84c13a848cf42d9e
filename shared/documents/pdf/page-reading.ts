import { candidatesOf } from './candidates.ts';
import { captionsOf } from './captions.ts';
import { figuresOf } from './figures.ts';
import type { Layout, Line, Mark, PageReading } from './types.ts';

const MARGIN_LINES = 3;
const MAX_MARGIN_LENGTH = 200;

/** Of lines in order from top to bottom, those that may be a header or a footer. */
export function marginsOf(lines: readonly string[]): string[] {
  return lines.filter(
    (line, index) => (index < MARGIN_LINES || index >= lines.length - MARGIN_LINES) && line.length <= MAX_MARGIN_LENGTH,
  );
}

function sizesOf(lines: readonly Line[]): PageReading['sizes'] {
  const sizes = new Map<number, number>();
  for (const { style, text } of lines) sizes.set(style.size, (sizes.get(style.size) ?? 0) + text.length);
  return [...sizes];
}

/** Reduces a page where it was read, so that little has to travel between processes. */
export function readingOf(layout: Layout, marks: readonly Mark[], additions: readonly string[] = []): PageReading {
  const { lines } = layout;
  const downward = lines.filter(({ turned }) => !turned).sort((a, b) => a.baseline - b.baseline);
  return {
    text: [...lines.map(({ text }) => text), ...additions].join('\n'),
    margins: marginsOf(downward.map(({ text }) => text)),
    candidates: candidatesOf(layout),
    sizes: sizesOf(lines),
    captions: captionsOf(lines),
    figures: figuresOf(layout, marks),
  };
}
