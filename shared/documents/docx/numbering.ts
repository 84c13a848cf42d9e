import { attribute, childAt, childrenOf, type Element, valueAt } from '../markup-tree.ts';
import { spellCounter } from '../office/counters.ts';
import { isOn, lookOf } from '../office/run-text.ts';
import { bulletOf } from '../symbol-fonts.ts';
import type { Formatting } from './styles.ts';

const DEEPEST_LEVEL = 8;

/** Counts a paragraph into its list, and gives what Word prints before it: "14.2", "(b)", a dash, or nothing. */
export type Numbering = (paragraph: Formatting, styleId: string | undefined) => string;

const atLevel = (parent: Element | undefined, name: string, level: number) =>
  childrenOf(parent, name).find((element) => Number(attribute(element, 'ilvl')) === level);

/** Word stores no numbers, only rules for them, and people cite a contract by those numbers. */
export function readNumbering(root: Element | undefined): Numbering {
  const indexBy = (name: string, keyOf: (element: Element) => string | undefined) =>
    new Map(childrenOf(root, name).map((element) => [keyOf(element) ?? '', element]));
  const lists = indexBy('num', (list) => attribute(list, 'numId'));
  const schemes = indexBy('abstractNum', (scheme) => attribute(scheme, 'abstractNumId'));
  const schemesByStyle = indexBy('abstractNum', (scheme) => valueAt(scheme, 'styleLink'));
  // Lists that share a scheme go on counting from each other, unless one says where it starts.
  const counters = new Map<Element, number[]>();
  const started = new Set<Element | undefined>();

  return ({ list: listId, listLevel }, styleId) => {
    const list = listId === undefined ? undefined : lists.get(listId);
    const own = list && schemes.get(valueAt(list, 'abstractNumId') ?? '');
    if (!own) return '';
    const link = valueAt(own, 'numStyleLink');
    const scheme = (link && schemesByStyle.get(link)) || own;
    const tied = styleId && childrenOf(scheme, 'lvl').find((level) => valueAt(level, 'pStyle') === styleId);
    const depth = listLevel ?? Number(tied ? attribute(tied, 'ilvl') : 0);
    if (!(depth >= 0 && depth <= DEEPEST_LEVEL)) return '';

    const overrideAt = (level: number) => atLevel(list, 'lvlOverride', level);
    const ruleAt = (level: number) => childAt(overrideAt(level), 'lvl') ?? atLevel(scheme, 'lvl', level);
    const startAt = (level: number) =>
      Number(valueAt(overrideAt(level), 'startOverride') ?? valueAt(ruleAt(level), 'start') ?? 1);

    const previous = counters.get(scheme) ?? [];
    const restarts = childAt(overrideAt(depth), 'startOverride') && !started.has(overrideAt(depth));
    started.add(overrideAt(depth));
    const last = restarts ? undefined : previous[depth];
    const counts = Array.from({ length: depth }, (_, level) => previous[level] ?? startAt(level));
    counts.push(last === undefined ? startAt(depth) : last + 1);
    counters.set(scheme, counts);

    const rule = ruleAt(depth);
    const indent = '  '.repeat(depth);
    if (valueAt(rule, 'numFmt') === 'bullet')
      return indent + bulletOf(valueAt(rule, 'lvlText'), lookOf(childAt(rule, 'rPr')).font);
    const label = (valueAt(rule, 'lvlText') ?? '').replace(/%([1-9])/g, (_, place: string) => {
      const level = Number(place) - 1;
      const format = isOn(childAt(rule, 'isLgl')) ? undefined : valueAt(ruleAt(level), 'numFmt');
      return spellCounter(counts[level] ?? startAt(level), format ?? 'decimal');
    });
    return label.trim() && `${indent}${label.trim()} `;
  };
}
