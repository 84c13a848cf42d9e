// What lies under a shape's letters. Letters in that very colour are not seen, and are marked as hidden.
import { attribute, childAt, childrenOf, type Element, findAll, valueAt } from '../markup-tree.ts';
import { overlaps } from '../office/boxes.ts';
import { isFilled, placedShapes } from '../office/drawing.ts';
import { placeholderOf, type Template } from './template.ts';

export interface Grounds {
  /** The RGB under a shape's letters, where it is certain and the same everywhere. */
  under(shape: Element): string | undefined;
  /** The RGB of a run's letters, where the run names it, and no outline, glow or highlight shows them. */
  ofLetters(properties: Element | undefined): string | undefined;
}

/** The first of a theme's backgrounds is a plain colour, and the others are gradients or pictures. */
const PLAIN_BACKGROUND = '1001';

/** Each text is compared with each painted shape, so a slide with more counts as painted all over. */
const MOST_PAINTED = 200;

const paints = (shape: Element) =>
  shape.name === 'graphicFrame' || isFilled(shape) || findAll(shape, 'blipFill').length > 0;

export function groundsOf(slide: Element, { parts = [], scheme, frameOf }: Partial<Template> = {}): Grounds {
  const layers = [slide, ...parts];
  const nearest = (...path: string[]) => layers.map((layer) => childAt(layer, ...path)).find(Boolean);
  const names = (nearest('clrMapOvr', 'overrideClrMapping') ?? nearest('clrMap'))?.attributes ?? {};

  /** Nothing for a colour that is tinted or lets the light through, since a guess could hide what is seen. */
  function exactRgb(fill: Element | undefined): string | undefined {
    const [colour] = childrenOf(fill);
    if (!colour || childrenOf(colour).length > 0) return undefined;
    const value = attribute(colour, 'val') ?? '';
    if (colour.name === 'schemeClr') return exactRgb(childAt(scheme, names[value] ?? value));
    return (valueAt(fill, 'srgbClr') ?? colour.attributes.lastClr)?.toLowerCase();
  }

  const background = nearest('cSld', 'bg');
  const preset = childAt(background, 'bgRef');
  const paper = exactRgb(
    preset?.attributes.idx === PLAIN_BACKGROUND ? preset : childAt(background, 'bgPr', 'solidFill'),
  );
  const placed = paper ? layers.flatMap((layer) => (layer ? placedShapes(layer, frameOf) : [])) : [];
  const boxes = new Map(placed.map(({ element, box }) => [element, box]));
  const painted = placed.filter(({ element }) => paints(element));
  const hasPaintedPlaceholders = parts.some((part) =>
    findAll(part, 'sp').some((one) => placeholderOf(one) && paints(one)),
  );

  return {
    under(shape) {
      if (paints(shape)) return exactRgb(childAt(shape, 'spPr', 'solidFill'));
      // A placeholder takes its fill along from the template, wherever it is moved.
      if (hasPaintedPlaceholders && placeholderOf(shape)) return undefined;
      const own = boxes.get(shape);
      const isBare = own && painted.length <= MOST_PAINTED && painted.every(({ box }) => box && !overlaps(box, own));
      return isBare ? paper : undefined;
    },
    ofLetters(properties) {
      const isShown = findAll(properties, 'highlight', 'glow', 'outerShdw').length > 0;
      return isShown || childAt(properties, 'ln', 'solidFill') ? undefined : exactRgb(childAt(properties, 'solidFill'));
    },
  };
}
