// Symbol fonts put their signs at the codes of letters, or among the private characters: "50 µg" arrives as "50 mg".
import { inFont } from '../symbol-fonts.ts';

/** LibreOffice draws all such fonts with its own OpenSymbol, and does not say which one the author chose. */
export type SymbolFont = 'Symbol' | 'Wingdings' | 'Wingdings 2' | 'Wingdings 3' | 'Webdings' | 'unknown';

const NAMES: [RegExp, SymbolFont][] = [
  [/^wingdings[ -]?2/i, 'Wingdings 2'],
  [/^wingdings[ -]?3/i, 'Wingdings 3'],
  [/^wingdings/i, 'Wingdings'],
  [/^webdings/i, 'Webdings'],
  [/^(?:symbol(?:mt|ps|std)?(?![a-z])|standardsym)/i, 'Symbol'],
  [/^(?:open|star)symbol/i, 'unknown'],
];

export const symbolFontOf = (name: string): SymbolFont | undefined => NAMES.find(([test]) => test.test(name))?.[1];

const BULLETS = /^[⚫⦁▪◼⮚❖⬥⬧]$/u;
const PRIVATE = 0xf000;
/** In font sizes. Symbol's small letters and signs are narrower, and Wingdings' boxes and arrows are wider. */
const WIDE = 0.74;
const WINGDINGS_2_BOXES = [0x52, 0x53, 0x54, 0xa3];
/** Smileys, bullets, boxes and arrows, where Symbol has rare letters and the pieces of tall brackets. */
const COMMON_WINGDINGS = [0x4a, 0x4c, 0x6c, 0x6e, 0x6f, 0x70, 0x71, 0x72, 0x75, 0x76, 0x78, 0xa1, 0xa8, 0xd8];

/** Where these fonts give a sign such as ± or ×, the file has already said what it is. They have no Latin letters. */
const CODES: Partial<Record<SymbolFont, RegExp>> = { Symbol: /[A-Za-z]/, unknown: /[A-Za-z£¥¨³¹»ûüýþ]/ };

function likelyFont(code: number, width: number): SymbolFont {
  if (code >= 0xe6 || code === 0xe0 || code === 0xa7 || code === 0x9f) return 'Wingdings';
  if (width < WIDE) return 'Symbol';
  if (WINGDINGS_2_BOXES.includes(code)) return 'Wingdings 2';
  return COMMON_WINGDINGS.includes(code) ? 'Wingdings' : 'Symbol';
}

/** What a character of this font shows. Its width is in font sizes. */
export function symbolOf(character: string, font: SymbolFont, width: number): string {
  const given = character.charCodeAt(0);
  const isPrivate = given >> 8 === PRIVATE >> 8;
  const isCode = CODES[font]?.test(character) ?? given <= 0xff;
  if (!isPrivate && !isCode) return character;
  const sign = inFont(character, font === 'unknown' ? likelyFont(given & 0xff, width) : font);
  return BULLETS.test(sign) ? '•' : sign;
}
