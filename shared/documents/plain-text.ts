import { type Block, oneLine, paragraph } from './blocks.ts';
import { flowingDocument } from './parts.ts';
import type { ParsedDocument } from './types.ts';

const LONGEST_HEADING = 200;
const UNDERLINED = /^(?:[=-]{3,}\n)?(.*\p{L}.*)\n(={3,}|-{3,}) *$/u;
const NAMED = /^ *(?:chapter|part|book|article|section|appendix|schedule) (?:\d+|[IVXLC]+|[A-Z])\b.{0,80}$/i;
const NUMBERED = /^(\d{1,2}(?:\.\d{1,2})*)\.? +\p{Lu}.{0,70}[\p{L})?]$/u;

/** Plain text has no styles, so only a line that stands alone, underlined or numbered, counts as a heading. */
function blockOf(text: string): Block {
  if (text.length > LONGEST_HEADING) return paragraph(text);
  const [, underlined, rule] = UNDERLINED.exec(text) ?? [];
  if (underlined) return { kind: 'heading', text, title: oneLine(underlined), level: rule?.[0] === '=' ? 1 : 2 };
  const level = NAMED.test(text) ? 1 : NUMBERED.exec(text)?.[1]?.split('.').length;
  return level ? { kind: 'heading', text, title: oneLine(text), level } : paragraph(text);
}

function* blocksOf(text: string): Generator<Block> {
  for (const lines of text.split(/\n\s*\n/)) if (lines.trim()) yield blockOf(lines.replace(/^\n/, '').trimEnd());
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Programs write 退 in JSON as \u9000, which nobody can read or search for. The value is the same either way. What
 * JSON must escape, and what would be invisible, stays as it is.
 */
function withReadableEscapes(text: string): string {
  const start = text.trimStart();
  // A log has a value on each line.
  if (!text.includes('\\u') || !/^[[{]/.test(start) || !(isJson(start.split('\n', 1)[0] ?? '') || isJson(start)))
    return text;
  return text.replace(/\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}/gi, (escaped) => {
    const character: string = JSON.parse(`"${escaped.toLowerCase()}"`);
    return /["\\\p{C}\p{Zl}\p{Zp}]/u.test(character) ? escaped : character;
  });
}

/** Prose, JSON, source code and logs, as they were written. */
export function plainTextDocument(text: string): ParsedDocument {
  return flowingDocument('txt', blocksOf(withReadableEscapes(text).replace(/\r\n?/g, '\n')));
}
