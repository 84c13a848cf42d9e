import { type Block, oneLine, paragraph } from './blocks.ts';
import { refuseIfTooLong } from './length-limit.ts';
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

/** Prose, JSON, source code and logs, as they were written. */
export function plainTextDocument(text: string): ParsedDocument {
  refuseIfTooLong(text.length);
  return flowingDocument('txt', blocksOf(text.replace(/\r\n?/g, '\n')));
}
