// Stretches of text with the formatting that changes their meaning, and how they are written with marks.
import type { Block } from './blocks.ts';
import { type Colour, YELLOW } from './colours.ts';
import { hiddenText, highlighted, inserted, struckOut } from './marks.ts';
import { inFont } from './symbol-fonts.ts';

export interface Look {
  struck?: boolean;
  highlight?: Colour;
  /** The colour of its letters, or a pale one behind them. It is marked only where it sets the text apart. */
  ink?: Colour;
  /** Its colour comes with its kind, as that of a link, a heading or code does. */
  designed?: boolean;
  hidden?: boolean;
  /** Its letters are white, and so unseen unless something dark lies under them. */
  white?: boolean;
  /** Its paragraph has a ground of its own. */
  isShaded?: boolean;
  shift?: 'raised' | 'lowered';
  /** The typeface, which matters where its letters are symbols. */
  font?: string;
  /** A tracked change that is still pending. */
  change?: 'inserted' | 'deleted';
  author?: string;
}

export interface Span {
  text: string;
  look: Look;
}

export const PLAIN: Look = {};

const ORDINAL_OR_SIGN = /^(?:st|nd|rd|th|er?s?|re|lle|[eè]?me|ère|[oa]\.?|tm|sm)$/i;
const LONGEST_EXPONENT = 12;

/** Raised text is marked, or ten to the sixth would read as 106. The "th" of "4th" is not. */
function raised(text: string, before: string): string {
  const core = text.trim();
  const isVariable =
    /^[-−+]?\p{L}{1,3}(?!\p{L})/u.test(core) && core.length <= LONGEST_EXPONENT && /\S/.test(before.slice(-1));
  const followsDecimal = /\d[.,]\d+$/.test(before.slice(-LONGEST_EXPONENT));
  if (!(/^[-−+]?\d/.test(core) || isVariable) || (ORDINAL_OR_SIGN.test(core) && !followsDecimal)) return text;
  return text.replace(core, () => (/.[-−+/]/.test(core) ? `^(${core})` : `^${core}`));
}

/** H₂O reads well as H2O. A lowered digit is marked only where it would join a number, as in log₂8. */
function lowered(text: string, before: string, after: string): string {
  const joinsNumber = (/\d/.test(before.slice(-1)) && /^\d/.test(text)) || (/\d$/.test(text) && /^\d/.test(after));
  return joinsNumber ? `_(${text})` : text;
}

/** Yellow goes without saying. Any other colour follows its passage, since documents give colours their own meanings. */
export const inColour = (text: string, colour: Colour): string =>
  colour === YELLOW || !text.trim() ? highlighted(text) : highlighted(text).replace(/==(?=\s*$)/, `==${colour}`);

/** From the outermost mark to the innermost. */
const LAYERS = ['change', 'struck', 'highlight', 'shift'] as const;

function mark(layer: (typeof LAYERS)[number], look: Look, text: string, before: string, after: string): string {
  switch (layer) {
    case 'change':
      return look.change === 'inserted' ? inserted(text) : struckOut(text);
    case 'struck':
      return look.change === 'deleted' ? text : struckOut(text);
    case 'highlight':
      return inColour(text, look.highlight ?? YELLOW);
    case 'shift':
      return look.shift === 'raised' ? raised(text, before) : lowered(text, before, after);
  }
}

/** Splits the spans wherever this part of their look changes. */
export function stretchesOf(spans: readonly Span[], key: keyof Look): Span[][] {
  const stretches: Span[][] = [];
  for (const span of spans) {
    const last = stretches.at(-1);
    if (last && (last[0]?.look[key] || undefined) === (span.look[key] || undefined)) last.push(span);
    else stretches.push([span]);
  }
  return stretches;
}

export function plainText(spans: readonly Span[]): string {
  let text = '';
  for (const span of spans) text += span.look.font ? inFont(span.text, span.look.font) : span.text;
  return text;
}

const hasMark = ({ look }: Span) => look.change || look.struck || look.highlight || look.shift;

/** The spans as text. Neighbours that look alike share one mark, however the file has split them. */
export function markedText(spans: readonly Span[], depth = 0): string {
  const layer = LAYERS[depth];
  if (!layer || !spans.some(hasMark)) return plainText(spans);
  const stretches = stretchesOf(spans, layer);
  const texts = stretches.map((stretch) => markedText(stretch, depth + 1));
  return texts
    .map((text, index) => {
      const look = stretches[index]?.[0]?.look;
      return look?.[layer] ? mark(layer, look, text, texts[index - 1] ?? '', texts[index + 1] ?? '') : text;
    })
    .join('');
}

/** A note for each stretch of hidden text. */
export const hiddenNotes = (spans: readonly Span[]): Block[] =>
  stretchesOf(spans, 'hidden').flatMap((stretch) => (stretch[0]?.look.hidden ? hiddenText(markedText(stretch)) : []));
