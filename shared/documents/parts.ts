import { spread, sumOf } from '../numbers.ts';
import { type Block, textOf } from './blocks.ts';
import { createPartMeter, type LengthMeter, PART_CHARACTERS } from './length-limit.ts';
import { outlineTitle, topSections } from './outline.ts';
import { ImageList } from './page-images.ts';
import type { Rows } from './sheets/rows.ts';
import type { Caption, Format, ParsedDocument, Section } from './types.ts';

/** A part is not ended while it is shorter than this, so that a lead-in stays with what follows. */
const SHORTEST_PART = 600;
/** Beyond this a header would crowd its rows out of a read, and stands only once. */
const LONGEST_REPEATED_HEADER = 12_000;
const LONGEST_HEADINGS = 200;
const LONGEST_OUTLINE = 10_000;
/** A little over one, since shares such as ninths do not add up exactly. */
const FULL_PICTURE = 1.01;
const CUT_POINTS = ['\n', '. ', '。', ' '];
const CAPTION =
  /^[*_]{0,2}(?:Table|Figure|Fig\.|Chart|Exhibit) [A-Z]?\d+(?:[.-]\d+)*(?:[.:]| [-–—])\W{0,2}\s.{1,300}$/i;

/** Where to cut a text that is too long: after a line, else a sentence, else a word, else a whole character. */
function cutPoint(text: string): number {
  const head = text.slice(0, PART_CHARACTERS);
  for (const mark of CUT_POINTS) {
    const at = head.lastIndexOf(mark);
    if (at > PART_CHARACTERS / 2) return at + mark.length;
  }
  return (text.codePointAt(PART_CHARACTERS - 1) ?? 0) > 0xffff ? PART_CHARACTERS - 1 : PART_CHARACTERS;
}

function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > PART_CHARACTERS) {
    const end = cutPoint(rest);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}

/** Fills parts one after the other. */
class Layout {
  readonly parts: string[] = [];
  private readonly images: ImageList;
  private readonly measure: LengthMeter;
  private current = '';

  constructor(format: Format, images: ImageList) {
    this.measure = createPartMeter(format);
    this.images = images;
  }

  /** The number of the part that is being filled. */
  get page(): number {
    return this.parts.length + 1;
  }

  endPart(): void {
    if (!this.current) return;
    this.measure(this.current.length);
    // This mends lone surrogates, and gives one flat string where V8 would keep a node for every row that was appended.
    this.parts.push(Buffer.from(this.current).toString());
    this.current = '';
  }

  makeRoom(characters: number): void {
    if (this.current.length >= SHORTEST_PART && this.current.length + characters > PART_CHARACTERS) this.endPart();
  }

  /** A part has one picture, which holds only so many images legibly. */
  isTooFullFor(text: string): boolean {
    if (this.images.shareIn(text) === 0 || this.images.shareIn(this.current) === 0) return false;
    return this.images.shareIn(this.current + text) > FULL_PICTURE;
  }

  addText(text: string): void {
    for (const [index, piece] of piecesOf(text).entries()) {
      if (index > 0) this.endPart();
      this.append('\n\n', piece.trimEnd());
    }
  }

  addTable(header: string, rows: Rows<string>): void {
    const repeated = header.length <= LONGEST_REPEATED_HEADER ? header : '';
    // Rows get at least as much of a part as their header, so repeating it at most doubles the text.
    const size = Math.max(PART_CHARACTERS, 2 * repeated.length);
    if (repeated) this.append('\n\n', header);
    else this.addText(header);
    for (let index = 0; index < rows.length; index++) {
      for (const [cut, piece] of piecesOf(rows.at(index) ?? '').entries()) {
        if (cut > 0 || (index > 0 && (this.current.length + piece.length >= size || this.isTooFullFor(piece)))) {
          this.endPart();
          this.current = repeated;
        }
        this.append('\n', piece);
      }
    }
  }

  private append(separator: string, text: string): void {
    if (text) this.current += this.current ? separator + text : text;
  }
}

/** The room that a block needs in the part where it starts. One that must be cut anyway needs only its first row. */
function roomFor(block: Block): number {
  if (block.kind !== 'table') return block.text.length;
  const whole = block.rows.length < PART_CHARACTERS ? textOf(block).length : Number.POSITIVE_INFINITY;
  return whole <= PART_CHARACTERS ? whole : block.header.length + (block.rows.at(0)?.length ?? 0);
}

/** Each block with the headings before it, which belong on its part. */
function* withTheirHeadings(blocks: Iterable<Block>): Generator<Block[]> {
  let group: Block[] = [];
  for (const block of blocks) {
    group.push(block);
    if (block.kind === 'heading' && sumOf(group, roomFor) < LONGEST_HEADINGS) continue;
    yield group;
    group = [];
  }
  yield group;
}

/** A flowing document as parts of about 3,000 characters, with the part on which each heading and caption stands. */
export function flowingDocument(format: Format, blocks: Iterable<Block>, images = new ImageList()): ParsedDocument {
  const layout = new Layout(format, images);
  const sections: Section[] = [];
  const captions: Caption[] = [];
  const add = (block: Block) => {
    const { page } = layout;
    if (block.kind === 'table') layout.addTable(block.header, block.rows);
    else layout.addText(block.text);
    if (block.kind === 'heading') sections.push({ title: outlineTitle(block.title), page, level: block.level });
    if (block.kind === 'caption' || (block.kind === 'text' && CAPTION.test(block.text))) {
      captions.push({ title: outlineTitle(block.text), page });
    }
  };
  for (const group of withTheirHeadings(blocks)) {
    layout.makeRoom(sumOf(group, roomFor));
    const last = group.at(-1);
    if (last && layout.isTooFullFor(last.kind === 'table' ? last.header + last.rows.at(0) : last.text))
      layout.endPart();
    group.forEach(add);
  }
  layout.endPart();
  return {
    format,
    unit: 'part',
    pages: layout.parts.map((text) => images.pageOf(text)),
    sections: topSections(sections, LONGEST_OUTLINE),
    captions: spread(captions, LONGEST_OUTLINE),
    sheets: [],
  };
}
