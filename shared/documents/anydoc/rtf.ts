import { type Colour, fillColour, markerColour, YELLOW } from '../colours.ts';
import { tickBox } from '../marks.ts';
import { RAISED_HALF_POINTS } from '../office/run-text.ts';
import { damaged } from '../refusals.ts';
import type { Look } from '../spans.ts';
import { inFont, isSymbolFont } from '../symbol-fonts.ts';
import { ASIDE, codeOf, lookOfColours, type Prepared, TRACKED_CHANGES, withCodes } from './prepared.ts';

const WORD_END = '(?![a-z\\d-]) ?';
/** Control words that format a run. Those in the lookahead are characters, or end the run. */
const FORMATTING = `(?:[\\r\\n]*\\\\(?!u-?\\d|par|plain|f\\d|cell|tab|line|nosupersub|v0)[a-z]+-?\\d*${WORD_END})*`;
const TEXT = "(?:[^\\\\{}]|\\\\'[\\da-f]{2}|\\\\u-?\\d+ ?){1,5000}";
const FONT = /\\f(\d+)(?:\\[a-z]+\d* ?|\{\\\*[^{}]*\}){1,12}([^\\{};]+)[;{]/g;
const SYMBOL_FIELD = /\{\\field\s*\{\\\*\\fldinst[^{}]{0,200}?\{?[^{}]{0,200}?SYMBOL (\d+) \\\\f "([^"]+)"/g;

/** Rewrites the text that directly follows a control word. */
const mapRuns = (rtf: string, word: string, rewrite: (text: string, words: string) => string) =>
  rtf.replace(new RegExp(`(\\\\${word}${WORD_END}${FORMATTING}[\\r\\n]*)(${TEXT})`, 'g'), (whole, words, text) =>
    /\S/.test(text) ? `${words}{}${rewrite(text, words)}` : whole,
  );

const unescaped = (text: string) =>
  text
    .replace(/[\r\n]/g, '')
    .replace(/\\u(-?\d+) ?(?:\\'..|\?)?|\\'(..)/g, (_, unit, hex) => String.fromCharCode(unit ?? `0x${hex}`));

const escaped = (text: string) => `{\\uc0${text.replace(/./g, (unit) => `\\u${unit.charCodeAt(0)} `)}}`;

function withSymbols(rtf: string): string {
  const fonts = Array.from(rtf.matchAll(FONT), ([, number, name = '']) => ({ number, name: name.trim() }));
  let mapped = rtf.replace(SYMBOL_FIELD, (field, code, font) => {
    return escaped(inFont(String.fromCharCode(code), font)) + field;
  });
  for (const { number, name } of fonts.filter((font) => isSymbolFont(font.name))) {
    // The font's own entry in the table ends with a semicolon, and stays as it is.
    const show = (text: string) => (text.trim().startsWith(name) ? text : escaped(inFont(unescaped(text), name)));
    mapped = mapRuns(mapped, `f${number}`, show);
  }
  return mapped;
}

/** A field up to its result, which a tick box and a list of choices mostly leave empty. */
const FIELD_START = /\{\\field(?![a-z])(?:(?!\\fldrslt|\\field).){0,10000}/gs;
const FILLED_RESULT = /^(?:\\[a-z]+(?![a-z])-?\d*(?!\d)|[\s{])+(?:[^\\{}\s]|\\')/;
const LONGEST_RESULT_START = 300;
const AS_DEFAULT = '25';

/** Writes before each such field what it shows. */
const withFormFields = (rtf: string) =>
  rtf.replace(FIELD_START, (field, at: number) => {
    if (!/FORMCHECKBOX|FORMDROPDOWN/.test(field)) return field;
    const [chosen = AS_DEFAULT, usual] = [/\\ffres(\d+)/, /\\ffdefres(\d+)/].map((word) => word.exec(field)?.[1]);
    const state = chosen === AS_DEFAULT ? usual : chosen;
    const choices = Array.from(field.matchAll(/\\ffl(?![a-z]) ?([^}]*)/g), ([, choice]) => choice);
    const hasResult = FILLED_RESULT.test(rtf.slice(at + field.length, at + field.length + LONGEST_RESULT_START));
    if (choices.length > 0) return hasResult ? field : `{${choices[Number(state ?? 0)] ?? ''}}${field}`;
    return escaped(state ? tickBox(state === '1') : '[Form field without a saved state]') + field;
  });

/** The RGB of each entry in the file's table of colours. */
function paletteOf(rtf: string): string[] {
  const entries = /\{\\colortbl([^}]*)/.exec(rtf)?.[1]?.split(';') ?? [];
  const channelsOf = (entry: string) => /\\red(\d+)\s*\\green(\d+)\s*\\blue(\d+)/.exec(entry)?.slice(1) ?? [];
  return entries.map((entry) => Buffer.from(channelsOf(entry).map(Number)).toString('hex'));
}

/** A group's ends, a run of text, or a control word with its number. */
const TOKEN = new RegExp(`[{}]|(${TEXT})|\\\\([a-z]+|[^])(-?\\d+)? ?`, 'g');
/** These start a group that holds no running text. */
const NO_TEXT = /^(?:\*|fonttbl|colortbl|stylesheet|info|pict|listtext|pntext|fldinst|footnote|object|sn|sv)$/;
const STYLE_SHEET = /\{\\stylesheet(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*/;
const STYLE_COLOUR = /\{(?:\\\*)?\\(c?s\d+)[^{}]{0,1000}?\\cf(\d+)/g;

const SHIFTS: Record<string, Look['shift']> = {
  super: 'raised',
  up: 'raised',
  sub: 'lowered',
  dn: 'lowered',
  nosupersub: undefined,
};

/** What holds in a group. A colour is its number in the palette. */
interface Pen {
  cf?: number;
  highlight?: number;
  chcbpat?: number;
  cbpat?: number;
  shift?: Look['shift'];
  isText: boolean;
}

/** Puts each run between the codes of the look that it has from its groups and its style. */
function withCodedRuns(rtf: string, palette: readonly string[]): string {
  const sheet = STYLE_SHEET.exec(rtf)?.[0] ?? '';
  const styles = new Map(Array.from(sheet.matchAll(STYLE_COLOUR), ([, name, colour]) => [name, Number(colour)]));
  const outer: Pen[] = [];
  let pen: Pen = { isText: true };
  return rtf.replace(TOKEN, (token, text?: string, word = '', number = '') => {
    if (token === '{') outer.push(pen);
    else if (token === '}') pen = outer.pop() ?? pen;
    else if (word === 'plain') pen = { isText: pen.isText, cbpat: pen.cbpat };
    else if (word === 'pard') pen = { ...pen, cbpat: undefined };
    else if (/^(?:cf|highlight|chcbpat|cbpat)$/.test(word)) pen = { ...pen, [word]: Number(number) };
    else if (Object.hasOwn(SHIFTS, word))
      pen = { ...pen, shift: number && Number(number) < RAISED_HALF_POINTS ? undefined : SHIFTS[word] };
    else if (NO_TEXT.test(word)) pen = { isText: false };
    else if (styles.has(word + number)) pen = { ...pen, cf: styles.get(word + number) };
    if (!text || !pen.isText) return token;
    const look = lookOfColours(palette[pen.cf ?? -1], palette[pen.chcbpat ?? -1]);
    const highlight = pen.highlight ? (markerColour(palette[pen.highlight]) ?? YELLOW) : look.highlight;
    const white = look.white && !fillColour(palette[pen.cbpat ?? -1]);
    return withCodes(text, { ...look, white, highlight, shift: pen.shift }, escaped);
  });
}

const NESTED_DEFINITION = /\\nesttableprops[^}]*/g;

/** A row's cells are defined before or after their text, or else are like those of the row above. */
function withFills(rtf: string, palette: readonly string[], prefix: '' | 'nest'): string {
  let fills: (Colour | undefined)[] = [];
  const cellEnd = new RegExp(`(?<!\\\\)\\\\${prefix}cell(?![a-z])`, 'g');
  const rows = rtf.split(new RegExp(`(?=\\\\${prefix}row(?![a-z]))`)).map((row) => {
    const own = prefix ? row : row.replace(NESTED_DEFINITION, '');
    const definition = own.lastIndexOf('\\trowd');
    if (definition >= 0) {
      const cells = own.slice(definition).split('\\cellx');
      fills = cells.map((cell) => fillColour(palette[Number(/\\clcbpat(\d+)/.exec(cell)?.[1])]));
    }
    let column = 0;
    return row.replace(cellEnd, (end) => {
      const fill = fills[column++];
      return fill ? `{\\plain ${escaped(codeOf('fill', fill))}}${end}` : end;
    });
  });
  return rows.join('');
}

/** Deletions become struck text, comments, headers and footers asides, and symbols, raised figures and hidden text get their marks. */
export function prepareRtf(bytes: Uint8Array): Prepared {
  const original = Buffer.from(bytes).toString('latin1');
  // anydoc would read a file that was cut short as if it were whole.
  if (!/\}[\s\0]*$/.test(original.slice(-4096))) throw damaged();
  let rtf = withSymbols(withFormFields(original))
    .replace(/(?<!\\)\\(?:deleted|striked)(?![a-z])/g, '\\strike')
    .replaceAll('{\\*\\annotation', `{\\footnote ${ASIDE}Comment: `)
    .replace(/\{\\(header|footer)[lrf]?(?![a-z])/g, `{\\footnote ${ASIDE}Page $1: `);
  rtf = mapRuns(rtf, 'revised', (text) => `\\{++${text}++\\}`);
  rtf = mapRuns(rtf, 'v', (text) => `[Hidden text: ${text}]`);
  const palette = paletteOf(original);
  rtf = withCodedRuns(rtf, palette);
  if (palette.length > 0) rtf = withFills(withFills(rtf, palette, 'nest'), palette, '');
  const isTracked = /\\(?:deleted|revised)(?![a-z0])/.test(original);
  return { bytes: Buffer.from(rtf, 'latin1'), before: isTracked ? [TRACKED_CHANGES] : [] };
}
