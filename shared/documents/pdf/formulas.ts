// Formulas that are set in two dimensions. Their text is only loose pieces, one line after the other.
import { ByHeight, levelOf, middleOf, sharedWidth, widthOf } from './boxes.ts';
import type { Box, Layout, Line } from './types.ts';

export const FORMULA_NOT_KEPT = '[Not kept: the layout of a formula on this page. Its picture shows it.]';

/** An equation or an inequality, or a sign that has limits or a line over its argument. */
const RELATION = /[=≈≠≡≤≥∝∑∏∫∮√](?<!==)(?!=)/;
/** These may have a limit on one side only. */
const OPERATOR = /[∑∏∫∮⋃⋂]|\b(?:lim|max|min|sup|inf)\b/;
/** A sign between two operands, a Greek letter, or a letter alone. */
const TERM = /[\w)] ?[+−×·^] ?[\w(]|\w [-–] \w|[α-ω]|^\d*[a-z]$/;
const LONGEST_TERM = 40;
const PROSE = /\p{L}{4}\S* \S*\p{L}{3}/u;
/** In font sizes. A numerator or a limit stands between the lines that a paragraph or a table would have. */
const OFFSET = { least: 0.4, most: 0.95, beside: 1.5 };
/** Bounds the work on a page that is full of equals signs. */
const MOST_RELATIONS = 50;

const isPiece = ({ text, turned }: Line) => !turned && !PROSE.test(text);

/** A bar with a term centred above it and another below. The rule over a total has only figures. */
function hasLoneFraction(lines: readonly Line[], rules: readonly Box[]): boolean {
  const terms =
    rules.length > 0
      ? lines.filter((line) => line.text.length < LONGEST_TERM && TERM.test(line.text) && isPiece(line))
      : [];
  if (terms.length === 0) return false;
  const bars = new ByHeight(rules, levelOf);
  return terms.slice(0, MOST_RELATIONS).some((term) => {
    const { size } = term.style;
    const isCentredOn = (bar: Box, line: Line) => Math.abs(middleOf(bar) - middleOf(line)) < 0.3 * size;
    return bars.between(term.baseline - 1.3 * size, term.baseline + 0.7 * size).some((bar) => {
      const isNumerator = levelOf(bar) > term.baseline;
      const isOtherHalf = (line: Line) => {
        const drop = (line.baseline - levelOf(bar)) / size;
        const fits = widthOf(bar) - Math.max(widthOf(term), widthOf(line)) < size;
        return (isNumerator ? drop > 0.5 && drop < 1.3 : drop < 0 && drop > -0.7) && fits && isCentredOn(bar, line);
      };
      return widthOf(bar) > widthOf(term) - 1 && isCentredOn(bar, term) && lines.some(isOtherHalf);
    });
  });
}

/** Whether pieces stand above or below an equation's line, as the parts of a fraction, sum or matrix do. */
function hasStackedEquation(lines: readonly Line[]): boolean {
  const relations = lines.filter((line) => RELATION.test(line.text) && isPiece(line)).slice(0, MOST_RELATIONS);
  return relations.some((relation) => {
    const { size } = relation.style;
    const reach = { left: relation.left - OFFSET.beside * size, right: relation.right + OFFSET.beside * size };
    const hasPiece = (side: number, mayBeLimit: boolean) =>
      lines.some((line) => {
        const offset = (side * (line.baseline - relation.baseline)) / size;
        // The limits of a sum stand further off, and are smaller.
        const most = mayBeLimit && line.style.size < 0.85 * size ? 2 * OFFSET.most : OFFSET.most;
        return offset > OFFSET.least && offset < most && sharedWidth(reach, line) > 0 && isPiece(line);
      });
    // Small print on one side only is a note or a label, unless a sign calls for it.
    const hasOperator = OPERATOR.test(relation.text);
    return hasPiece(-1, true) ? hasPiece(-1, hasOperator) || hasPiece(1, true) : hasPiece(1, hasOperator);
  });
}

export const hasDisplayFormula = ({ lines, rules = [] }: Layout): boolean =>
  hasStackedEquation(lines) || hasLoneFraction(lines, rules);
