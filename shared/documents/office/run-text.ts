import { hex as dingbat } from 'dingbat-to-unicode';
import { superscript } from '../blocks.ts';
import { struckOut } from '../marks.ts';
import { attribute, childAt, type Element, findAll, isElement, rawText, valueAt } from '../markup-tree.ts';

/** Tracked deletions, pronunciation guides, and settings that hold elements named like content. */
const SKIPPED = new Set(['del', 'moveFrom', 'rt', 'rPh', 'pPr', 'rPr', 'sdtPr']);
const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));

/** Converters raise a run by a distance in place of marking it. Less than this only aligns it. */
const RAISED_HALF_POINTS = 6;

const grouped = (text: string) => (text.length > 1 ? `(${text})` : text);

/** The parts of an equation, in linear notation. */
const EQUATION = new Map<string, (text: string, element: Element) => string>([
  ['num', (text) => `${grouped(text)}/`],
  ['den', grouped],
  ['sup', (text) => text && `^${grouped(text)}`],
  ['sub', (text) => text && `_${grouped(text)}`],
  ['deg', (text) => text && `[${text}]`],
  ['rad', (text) => `√${grouped(text)}`],
  ['nary', (text, element) => (valueAt(element, 'naryPr', 'chr') ?? '∫') + text],
  ['d', (text, d) => (valueAt(d, 'dPr', 'begChr') ?? '(') + text + (valueAt(d, 'dPr', 'endChr') ?? ')')],
]);

/** A switch such as `<w:b/>` is on unless its value turns it off. */
export const isOn = (element: Element | undefined) =>
  element !== undefined && !['0', 'false', 'off'].includes(attribute(element, 'val') ?? '');

/** Applies the formatting that changes a run's meaning. Word and Excel set it in children, PowerPoint in attributes. */
function formatted(text: string, properties: Element | undefined): string {
  if (!properties) return text;
  if (isOn(childAt(properties, 'vanish'))) return '';
  const { baseline, strike = 'noStrike' } = properties.attributes;
  const isRaised =
    Number.parseFloat(baseline ?? '') > 0 || Number(valueAt(properties, 'position')) >= RAISED_HALF_POINTS;
  if (isRaised || valueAt(properties, 'vertAlign') === 'superscript') return superscript(text);
  const isStruck = strike !== 'noStrike' || isOn(childAt(properties, 'strike')) || isOn(childAt(properties, 'dstrike'));
  return isStruck ? struckOut(text) : text;
}

/** Gives the text for an element that only one format knows, such as a footnote's mark. */
export type Special = (element: Element) => string | undefined;

function elementText(element: Element, special?: Special): string {
  const { name } = element;
  if (name === 't') return rawText(element);
  if (SKIPPED.has(name)) return '';
  if (name === 'sym')
    return dingbat(attribute(element, 'font') ?? '', attribute(element, 'char')?.slice(-2) ?? '')?.string ?? '';
  if (name === 'checkBox') return isOn(childAt(element, 'checked') ?? childAt(element, 'default')) ? '☒' : '☐';
  const given = CHARACTERS.get(name) ?? special?.(element);
  if (given !== undefined) return given;
  const text = runText(element, special);
  // A paragraph inside a paragraph is in a text box.
  if (name === 'p') return ` ${text} `;
  return name === 'r' ? formatted(text, childAt(element, 'rPr')) : (EQUATION.get(name)?.(text, element) ?? text);
}

/** The text of a paragraph or a cell in any Office format, as it reads with tracked changes accepted. */
export function runText(parent: Element | undefined, special?: Special): string {
  let text = '';
  for (const node of parent?.children ?? []) if (isElement(node)) text += elementText(node, special);
  // Neighbouring runs that are struck out make one stretch.
  return text.replaceAll('~~~~', '');
}

/** Every paragraph under an element, a line each. */
export const paragraphsText = (parent: Element | undefined): string =>
  findAll(parent, 'p')
    .map((paragraph) => runText(paragraph).trim())
    .filter(Boolean)
    .join('\n');
