import { type Block, oneLine, paragraph } from './blocks.ts';
import { dataImageName } from './data-images.ts';
import type { ImageList } from './page-images.ts';
import { flowingDocument } from './parts.ts';
import type { ParsedDocument } from './types.ts';

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})[ \t]*$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ \t|:-]+$/;
const LIST_OR_QUOTE = /^\s*(?:[-*+>]|\d+[.)])\s/;
/** Exports embed their pictures, which as text are megabytes of noise. */
const EMBEDDED_FILE = /(data:[\w/+.-]{1,100};base64,)[\w+/=]{100}[\w+/=]*/g;
const IMAGE = /!\[([^[\]]{0,500})\](?:\(<?(data:[^\s()>]+)>?\)|\[([^[\]]{1,100})\])/g;
const IMAGE_DEFINITION = /^\[([^[\]]{1,100})\]: *<?(data:[^\s>]+)/gm;
const LONGEST_TITLE = 500;

/** A heading's words, without links' addresses, emphasis, tags and anchors. */
function titleOf(markup: string): string {
  const words = markup
    .slice(0, LONGEST_TITLE)
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/<\/?(?:a|b|i|em|span|img)\b[^>]*>|\{#[^}]*\}|\*\*|`|\s#+\s*$/g, '')
    .replace(/\\(\W)/g, '$1');
  return oneLine(words) || oneLine(markup);
}

const headingOf = (text: string, markup: string, level: number): Block => ({
  kind: 'heading',
  text,
  title: titleOf(markup),
  level,
});

/** The block that starts on this line, and the line after it. Its text stays as it was written. */
function blockAt(lines: readonly string[], start: number): [Block, number] {
  const lineAt = (index: number) => lines[index] ?? '';
  const upTo = (end: number) => lines.slice(start, end).join('\n');
  const firstWhere = (ends: (line: string, index: number) => boolean, from = start + 1) => {
    let index = from;
    while (index < lines.length && !ends(lineAt(index), index)) index++;
    return index;
  };
  const startsTable = (index: number) => lineAt(index).includes('|') && TABLE_RULE.test(lineAt(index + 1));
  const interrupts = (line: string) => !line.trim() || FENCE.test(line) || HASH_HEADING.test(line);
  const first = lineAt(start);

  const opensFrontMatter = start === 0 && first === '---' && /^[\w-]+:/.test(lineAt(1));
  const fence = opensFrontMatter ? first : FENCE.exec(first)?.[1];
  if (fence) {
    const end = firstWhere((line) => line.trimStart().startsWith(fence) && !/[^\s`~-]/.test(line)) + 1;
    return [paragraph(upTo(end)), end];
  }
  const [, hashes, markup] = HASH_HEADING.exec(first) ?? [];
  if (hashes && markup) return [headingOf(first, markup, hashes.length), start + 1];
  if (UNDERLINE.test(lineAt(start + 1)) && !UNDERLINE.test(first) && !LIST_OR_QUOTE.test(first)) {
    return [headingOf(upTo(start + 2), first, lineAt(start + 1).includes('=') ? 1 : 2), start + 2];
  }
  if (startsTable(start)) {
    const end = firstWhere(interrupts, start + 2);
    return [{ kind: 'table', header: upTo(start + 2), rows: lines.slice(start + 2, end) }, end];
  }
  const end = firstWhere((line, index) => interrupts(line) || startsTable(index));
  return [paragraph(upTo(end)), end];
}

export function* markdownBlocks(text: string): Generator<Block> {
  const prose = text.replace(EMBEDDED_FILE, '$1…');
  const lines = prose.split(/\r\n?|\n/);
  for (let index = 0; index < lines.length; ) {
    if (lines[index]?.trim()) {
      const [block, next] = blockAt(lines, index);
      yield block;
      index = next;
    } else index++;
  }
}

/** Puts a marker in the place of each embedded image. Google Docs, for one, keeps their bytes at the end of the file. */
function withImageMarkers(text: string, images: ImageList): string {
  const defined = new Map(
    Array.from(text.matchAll(IMAGE_DEFINITION), ([, label, address = '']) => [label, dataImageName(address)]),
  );
  return text.replace(IMAGE, (whole, description: string, address?: string, label?: string) => {
    const name = address ? dataImageName(address) : defined.get(label);
    return name ? images.add({ name, description }) : whole;
  });
}

/** Its pages have pictures only if it is given a list for their images. */
export function markdownDocument(text: string, images?: ImageList): ParsedDocument {
  return flowingDocument('md', markdownBlocks(images ? withImageMarkers(text, images) : text), images);
}
