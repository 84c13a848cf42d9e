import { hasLegend, LOOKS_NOT_KEPT } from '../legends.ts';
import { captionsOf } from './captions.ts';
import { hasTellingFills } from './colour-use.ts';
import { figuresOf } from './figures.ts';
import { FORMULA_NOT_KEPT, hasDisplayFormula } from './formulas.ts';
import { candidatesOf } from './outline/candidates.ts';
import { commonestStyle } from './outline/styles.ts';
import { arrange } from './reading-order.ts';
import type { Layout, PageReading } from './types.ts';

const MARGIN_LINES = 3;
const MAX_MARGIN_LENGTH = 200;

/** Of lines in order from top to bottom, those that may be a header or a footer. */
export function marginsOf(lines: readonly string[]): string[] {
  return lines.filter(
    (line, index) => (index < MARGIN_LINES || index >= lines.length - MARGIN_LINES) && line.length <= MAX_MARGIN_LENGTH,
  );
}

export const EMPTY_LAYOUT: Layout = { width: 1, height: 1, lines: [], marks: [] };

/** Reduces a page where it was read, so that little has to travel between processes. */
export function readingOf(layout: Layout, additions: readonly string[] = []): PageReading {
  const { lines, text, unsure, tables } = arrange(layout);
  const downward = lines.filter(({ turned }) => !turned).sort((a, b) => a.baseline - b.baseline);
  const hasFormula = hasDisplayFormula(layout);
  return {
    text: [text, hasFormula && FORMULA_NOT_KEPT, hasLegend(text) && LOOKS_NOT_KEPT, ...additions]
      .filter(Boolean)
      .join('\n'),
    margins: marginsOf(downward.map(({ text }) => text)),
    landscape: layout.width > layout.height,
    candidates: candidatesOf(lines, layout.height),
    body: commonestStyle(lines.map(({ style, text }) => ({ style, characters: text.length }))),
    captions: captionsOf(lines),
    figures: figuresOf({ ...layout, unsure: unsure || hasFormula || layout.unsure }, text),
    hasColours: layout.hasInks || hasTellingFills(layout, tables),
  };
}
