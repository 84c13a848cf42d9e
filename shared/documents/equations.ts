// Equations on one line, from Office's markup and from MathML. Brackets are added wherever the line would otherwise
// mean something else: (a/b)^2 is not a/b^2.
import { childAt, childrenOf, type Element, rawText, valueAt } from './markup-tree.ts';

/** A piece of an equation. A fraction needs brackets next to a factor, which its text alone does not show. */
interface Term {
  text: string;
  isFraction?: boolean;
}

const ATOM = /^(?:\d+(?:[.,]\d+)?|\P{M}\p{M}*)$/u;
const ENDS_IN_FACTOR = /[\p{L}\p{N}\p{M})\]/]$/u;
const STARTS_WITH_FACTOR = /^[\p{L}\p{N}([√]/u;

/** Whether one pair of brackets holds all of the text, as in (a+b) but not in (a)+(b). */
function isBracketed(text: string): boolean {
  let depth = 0;
  const closesAt = text.split('').findIndex((character) => {
    depth += '([{'.includes(character) ? 1 : ')]}'.includes(character) ? -1 : 0;
    return depth <= 0;
  });
  return closesAt > 0 && closesAt === text.length - 1;
}

const grouped = (text = '') => (!text || ATOM.test(text) || isBracketed(text) ? text : `(${text})`);

const fraction = (above?: string, below?: string): Term => ({
  text: `${grouped(above)}/${grouped(below)}`,
  isFraction: true,
});

/** A name such as "sin" or "lim" needs no brackets before its scripts. */
function scripted(base = '', below = '', above = ''): string {
  const head = /^(?:a?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|lim|max|min)$/.test(base) ? base : grouped(base);
  return head + (below && `_${grouped(below)}`) + (above && `^${grouped(above)}`);
}

const root = (text = '', degree = '') => `√${degree && `[${degree}]`}${grouped(text)}`;

const ACCENTS = new Map(
  Object.entries({ '¯': '\u0305', '‾': '\u0305', '^': '\u0302', '~': '\u0303', '→': '\u20d7', '˙': '\u0307' }),
);

const accented = (text = '', accent = '') => grouped(text) + (ACCENTS.get(accent) ?? accent);

const matrix = (rows: readonly string[][]) => rows.map((cells) => cells.join(', ')).join('; ');

/** Terms side by side. A space keeps 2½ from reading as 21/2, and x²y from reading as x^2y. */
function joined(terms: readonly Term[]): string {
  let line = '';
  for (const [index, { text, isFraction }] of terms.entries()) {
    const before = line.slice(-20);
    const isMixedNumber = isFraction && /\d$/.test(before) && /^\d+\/\d+$/.test(text);
    const touchesFactor = ENDS_IN_FACTOR.test(before) || STARTS_WITH_FACTOR.test(terms[index + 1]?.text ?? '');
    const followsScript = /[_^√][\p{L}\p{N}]+$/u.test(before) && STARTS_WITH_FACTOR.test(text);
    if (isMixedNumber || followsScript) line += ' ';
    line += isFraction && touchesFactor && !isMixedNumber ? `(${text})` : text;
  }
  return line;
}

/** Office sets variables in italic letters of their own, which nobody searches for. */
const inPlainLetters = (text: string) => text.replace(/[\u{1d400}-\u{1d7ff}ℎ]/gu, (letter) => letter.normalize('NFKC'));

/** An `oMath` element. `runText` gives the text of a run in it, or of a tracked change. */
export function officeEquation(equation: Element, runText: (run: Element) => string): string {
  const lineOf = (element: Element | undefined): string =>
    joined(childrenOf(element).flatMap((child) => (child.name.endsWith('Pr') ? [] : termOf(child))));

  function termOf(element: Element): Term {
    const part = (name: string) => lineOf(childAt(element, name));
    const setting = (name: string) => valueAt(element, `${element.name}Pr`, name);
    if (element.name !== 'f') return { text: textOf(element, part, setting) };
    return setting('type') === 'noBar'
      ? { text: `${part('num')} choose ${part('den')}` }
      : fraction(part('num'), part('den'));
  }

  function textOf(element: Element, part: (name: string) => string, setting: (name: string) => string | undefined) {
    const all = (parent: Element) => childrenOf(parent, 'e').map(lineOf);
    switch (element.name) {
      case 'r':
      case 'del':
        return runText(element);
      case 'sSub':
      case 'sSup':
      case 'sSubSup':
        return scripted(part('e'), part('sub'), part('sup'));
      case 'sPre':
        return `${scripted('', part('sub'), part('sup'))} ${part('e')}`;
      case 'limLow':
        return scripted(part('e'), part('lim'));
      case 'limUpp':
        return scripted(part('e'), '', part('lim'));
      case 'rad':
        return root(part('e'), part('deg'));
      case 'nary':
        return `${scripted(setting('chr') ?? '∫', part('sub'), part('sup'))} ${grouped(part('e'))}`;
      case 'func':
        return `${part('fName')} ${grouped(part('e'))}`;
      case 'd':
        return (setting('begChr') ?? '(') + all(element).join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')');
      case 'm':
        return matrix(childrenOf(element, 'mr').map(all));
      case 'eqArr':
        // An ampersand only says where the rows line up.
        return all(element).join('; ').replaceAll('&', '');
      case 'acc':
        return accented(part('e'), setting('chr') ?? '^');
      case 'bar':
        return accented(part('e'), setting('pos') === 'top' ? '¯' : '\u0332');
      case 'phant':
        return /^(?:0|off|false)$/.test(setting('show') ?? '') ? '' : part('e');
      default:
        return lineOf(element);
    }
  }
  return inPlainLetters(lineOf(equation));
}

function mathMlTerm(element: Element): Term {
  const children = childrenOf(element);
  if (element.name === 'mfrac' && !/^0(?:px|pt|em)?$/.test(element.attributes.linethickness ?? '')) {
    return fraction(...children.map((child) => mathMlTerm(child).text));
  }
  return { text: mathMlText(element, children) };
}

function mathMlText(element: Element, children: Element[]): string {
  if (children.length === 0)
    return rawText(element)
      .replace(/[\u2061-\u2064]/g, '')
      .trim();
  if (element.name === 'mtable')
    return matrix(children.map((row) => childrenOf(row).map((cell) => mathMlTerm(cell).text)));
  const terms = children.filter(({ name }) => !/^(?:annotation|mphantom)/.test(name)).map(mathMlTerm);
  const texts = terms.map(({ text }) => text);
  const [first, second = '', third] = texts;
  switch (element.name) {
    case 'mfrac':
      return `${first} choose ${second}`;
    case 'msub':
    case 'munder':
    case 'msubsup':
    case 'munderover':
      return scripted(first, second, third);
    case 'msup':
      return scripted(first, '', second);
    case 'mover':
      return ACCENTS.has(second) ? accented(first, second) : scripted(first, '', second);
    case 'msqrt':
      return root(joined(terms));
    case 'mroot':
      return root(first, second);
    case 'mfenced':
      return (element.attributes.open ?? '(') + texts.join(', ') + (element.attributes.close ?? ')');
    default:
      return joined(terms);
  }
}

export const mathMlEquation = (math: Element): string => inPlainLetters(mathMlTerm(math).text);
