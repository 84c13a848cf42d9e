// In Symbol an "m" is a μ, and in Wingdings a "þ" is a ticked box. The file holds the letter, and a person sees the symbol.
import { codePoint } from 'dingbat-to-unicode';
import { tickBox } from './marks.ts';

const SYMBOL_FONT = /^(?:Symbol|Webdings|Wingdings(?: [23])?|Marlett)$/i;

/** The exact equivalents are rare characters, which a model hardly knows and nobody searches for. */
const COMMON_FORMS = new Map(
  Object.entries({
    [tickBox(false)]: '🞎🞏🞐❑❒□◻⬜',
    [tickBox(true)]: '🗷🗵⮽⌧',
    '☑': '🗹',
    '✓': '🗸✔',
    '✗': '🗶🗴🗙',
    '○': '⭘',
    '◉': '🞊',
    '←': '🡨🡸',
    '→': '🡪🡺',
    '↑': '🡩🡹',
    '↓': '🡫🡻',
    '-': '−',
  }).flatMap(([common, rare]) => [...rare].map((character) => [character, common])),
);

export const isSymbolFont = (font: string | undefined) => font !== undefined && SYMBOL_FONT.test(font);

/** The text as this font shows it. Office stores a symbol either as its byte, or as that plus 0xF000. */
export function inFont(text: string, font: string): string {
  if (!isSymbolFont(font)) return text;
  // Marlett has its tick and its cross where Webdings has them, and people use nothing else of it.
  const table = font.replace(/marlett/i, 'Webdings');
  return text.replace(/[!-~¡-ÿ\uf020-\uf0ff]/g, (character) => {
    const symbol = codePoint(table, character.charCodeAt(0) & 0xff)?.string ?? character;
    return COMMON_FORMS.get(symbol) ?? symbol;
  });
}

/** A list's bullet as it starts a line. One that is a box, a tick or a cross is kept, and any other is a dash. */
export function bulletOf(character = '', font = ''): string {
  const shown = inFont(character, font);
  return /^[☐☑☒✓✔✗✘✅❌□]$/u.test(shown) ? `- ${shown} ` : '- ';
}
