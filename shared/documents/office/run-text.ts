// The runs of text in Word, PowerPoint and Excel, which all three write much alike.
import { fillColour, inkColour, isWarningRed, isWhite, markerColour, YELLOW } from '../colours.ts';
import { officeEquation } from '../equations.ts';
import { attribute, childAt, type Element, findAll, isElement, rawText } from '../markup-tree.ts';
import { type Look, markedText, PLAIN, type Span } from '../spans.ts';
import { inFont, isSymbolFont } from '../symbol-fonts.ts';
import { rgbIn, type Theme, workbookRgb } from './theme.ts';

/** Pronunciation guides, and settings that hold elements named like content. */
const SKIPPED = new Set(['rt', 'rPh', 'pPr', 'rPr', 'sdtPr', 'endParaRPr']);
const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));
const CHANGES = new Map<string, Look['change']>([
  ['ins', 'inserted'],
  ['moveTo', 'inserted'],
  ['del', 'deleted'],
  ['moveFrom', 'deleted'],
]);
const SHIFTS = new Map<string | undefined, Look['shift']>([
  ['superscript', 'raised'],
  ['subscript', 'lowered'],
]);

/** Converters raise a run by a distance in place of marking it. Less than this only aligns it. */
export const RAISED_HALF_POINTS = 6;

/** A switch such as `<w:b/>` is on unless its value turns it off. */
export const isOn = (element: Element | undefined) =>
  element !== undefined && !['0', 'false', 'off'].includes(attribute(element, 'val') ?? '');

export const isTrue = (value: string | undefined) => value === '1' || value === 'true';

/** What one child of a run's properties says of its look. */
function lookIn(setting: Element, inherited: Look, theme?: Theme): Look | undefined {
  switch (setting.name) {
    case 'strike':
    case 'dstrike':
      return { struck: isOn(setting) };
    case 'vanish':
      return { hidden: isOn(setting) };
    case 'vertAlign':
      return { shift: SHIFTS.get(attribute(setting, 'val')) };
    case 'position':
      return Number(attribute(setting, 'val')) >= RAISED_HALF_POINTS ? { shift: 'raised' } : undefined;
    case 'highlight': {
      const value = attribute(setting, 'val') ?? attribute(setting.children.find(isElement), 'val') ?? 'none';
      return { highlight: /^(?:none|white|f{6})$/i.test(value) ? undefined : (markerColour(value) ?? YELLOW) };
    }
    case 'color':
    case 'solidFill': {
      const value = attribute(setting, 'val') ?? rgbIn(setting, theme) ?? workbookRgb(setting, theme);
      if (isWarningRed(value)) return inherited.highlight ? undefined : { highlight: '🟥' };
      const ink = inkColour(value);
      // A slide's letters have a fill, and are white as often as not.
      const white = (setting.name === 'color' && isWhite(value)) || undefined;
      return ink === inherited.ink && white === inherited.white ? undefined : { ink, white };
    }
    // Google Docs and LibreOffice save a highlight as shading.
    case 'shd': {
      const [highlight, ink] = [markerColour, fillColour].map((colourOf) => colourOf(attribute(setting, 'fill')));
      return highlight ? { highlight } : ink && { ink };
    }
    case 'hlinkClick':
      return { designed: true };
    case 'rFonts':
    case 'rFont':
    case 'name':
    case 'latin': {
      const font =
        attribute(setting, 'ascii') ??
        attribute(setting, 'hAnsi') ??
        attribute(setting, 'typeface') ??
        attribute(setting, 'val');
      if (isSymbolFont(font)) return { font };
      return font && inherited.font ? { font: undefined } : undefined;
    }
  }
}

/** The look that a run, a style or a cell's font sets, over what it inherits. PowerPoint sets some of it in attributes. */
export function lookOf(properties: Element | undefined, inherited: Look = PLAIN, theme?: Theme): Look {
  if (!properties) return inherited;
  let look = inherited;
  const { baseline, strike } = properties.attributes;
  const offset = Number.parseFloat(baseline ?? '');
  if (offset) look = { ...look, shift: offset > 0 ? 'raised' : 'lowered' };
  if (strike) look = { ...look, struck: strike !== 'noStrike' };
  for (const setting of properties.children) {
    const own = isElement(setting) && lookIn(setting, look, theme);
    // Word writes both kinds of strike-through, one of them off.
    const isOtherKind = own && own.struck === false && look.struck && !inherited.struck;
    if (own && !isOtherKind) look = { ...look, ...own };
  }
  return look;
}

/** The look of what a tracked change holds, if this element is one. */
export function changedLook(element: Element | undefined, look: Look): Look | undefined {
  const change = CHANGES.get(element?.name ?? '');
  return change && (look.change === 'deleted' ? look : { ...look, change, author: attribute(element, 'author') });
}

/** Reads runs as spans. A format that has more to read, such as a footnote's mark, extends it. */
export class RunReader {
  readonly spans: Span[] = [];
  private readonly theme?: Theme;

  constructor(theme?: Theme) {
    this.theme = theme;
  }

  readChildren(parent: Element | undefined, look: Look): this {
    for (const node of parent?.children ?? []) if (isElement(node)) this.read(node, look);
    return this;
  }

  read(element: Element, look: Look): void {
    const { name } = element;
    if (name === 't' || name === 'delText') this.add(rawText(element), look);
    else if (name === 'r' || name === 'fld') this.readRun(element, look);
    else if (name === 'sym')
      this.addSymbol(Number.parseInt(attribute(element, 'char') ?? '', 16), attribute(element, 'font'), look);
    else if (name === 'oMath' || name === 'oMathPara') this.addEquations(element, look);
    else if (CHARACTERS.has(name)) this.add(CHARACTERS.get(name) ?? '', look);
    else if (!SKIPPED.has(name)) {
      // A paragraph inside a paragraph is in a text box.
      if (name === 'p') this.add(' ', look);
      this.readChildren(element, changedLook(element, look) ?? look);
    }
  }

  protected add(text: string, look: Look): void {
    if (text) this.spans.push({ text, look });
  }

  protected addSymbol(code: number, font: string | undefined, look: Look): void {
    if (code > 0) this.add(inFont(String.fromCharCode(code), font ?? ''), { ...look, font: undefined });
  }

  protected lookOfRun(properties: Element | undefined, inherited: Look): Look {
    return lookOf(properties, inherited, this.theme);
  }

  private readRun(run: Element, inherited: Look): void {
    const properties = childAt(run, 'rPr');
    const look = this.lookOfRun(properties, inherited);
    // PowerPoint names a second font, which is only for the run's characters in the private range.
    const symbols = childAt(properties, 'sym')?.attributes.typeface;
    if (!symbols) this.readChildren(run, look);
    else
      this.add(
        rawText(childAt(run, 't')).replace(/[\uf020-\uf0ff]/g, (symbol) => inFont(symbol, symbols)),
        look,
      );
  }

  private addEquations(element: Element, look: Look): void {
    const textOfRun = (run: Element) => runText({ ...element, children: [run] });
    const equations = element.name === 'oMath' ? [element] : findAll(element, 'oMath');
    this.add(equations.map((equation) => officeEquation(equation, textOfRun)).join('\n'), { ...look, font: undefined });
  }
}

export const spansOf = (parent: Element | undefined, look = PLAIN, theme?: Theme) =>
  new RunReader(theme).readChildren(parent, look).spans;

/** The text that a paragraph or a cell shows, with its marks. */
export const runText = (parent: Element | undefined): string =>
  markedText(spansOf(parent).filter(({ look }) => !look.hidden));

/** Every paragraph under an element, a line each. */
export const paragraphsText = (parent: Element | undefined): string =>
  findAll(parent, 'p')
    .map((paragraph) => runText(paragraph).trim())
    .filter(Boolean)
    .join('\n');
