// What a Word paragraph holds beside plain runs: fields, links, marks of notes, commented passages and drawings.
import { type Block, oneLine } from '../blocks.ts';
import { linkNote, quoted, tickBox } from '../marks.ts';
import { attribute, childAt, childrenOf, type Element, rawText, valueAt } from '../markup-tree.ts';
import { addressOf, type PartsById } from '../office/archive.ts';
import { isOn, lookOf, RunReader } from '../office/run-text.ts';
import { type Look, plainText, type Span } from '../spans.ts';
import type { Notes } from './notes.ts';
import type { Styles } from './styles.ts';

const DRAWINGS = new Set(['drawing', 'pict', 'object']);
/** Enough spans at each end of a passage for its quotation. */
const SPANS_QUOTED = 100;

/** Passages that start and end at marks of their own, which may be in different paragraphs. */
export class OpenPassages {
  /** The fields that have begun, from the outermost. */
  readonly fields: { code: string }[] = [];
  /** The passage of each comment, by its id. */
  readonly commented = new Map<string | undefined, string>();
  private readonly starts = new Map<unknown, number>();
  private spans: Span[] = [];

  start(key: unknown): void {
    this.starts.set(key, this.spans.length);
  }

  add(span: Span): void {
    if (this.starts.size > 0) this.spans.push(span);
  }

  end(key: unknown): string {
    const start = this.starts.get(key) ?? this.spans.length;
    const middle = start + SPANS_QUOTED;
    const ends = [
      ...this.spans.slice(start, middle),
      ...this.spans.slice(Math.max(middle, this.spans.length - SPANS_QUOTED)),
    ];
    this.starts.delete(key);
    if (this.starts.size === 0) this.spans = [];
    // A comment may be about the very words that a change deletes.
    const kept = ends.filter(({ look }) => look.change !== 'deleted');
    return oneLine(plainText(kept)) || oneLine(plainText(ends));
  }
}

export interface ParagraphResources {
  styles: Styles;
  notes: Notes;
  parts: PartsById;
  passages: OpenPassages;
}

/** The state of an old form field, which has no text of its own. */
function formValue(data: Element | undefined): string {
  const box = childAt(data, 'checkBox');
  if (box) return tickBox(isOn(childAt(box, 'checked') ?? childAt(box, 'default')));
  const list = childAt(data, 'ddList');
  const chosen = Number(valueAt(list, 'result') ?? valueAt(list, 'default') ?? 0);
  return attribute(childrenOf(list, 'listEntry')[chosen], 'val') ?? '';
}

/** The address in a field such as HYPERLINK "https://example.org" \l "top". */
function fieldAddress(code: string): string | undefined {
  const [, inQuotes, bare] =
    /^\s*HYPERLINK\s+(?:\\[lot]\s+"[^"]*"\s+|\\[hmn]\s+)*(?:"([^"]+)"|([^\s\\"]\S*))/i.exec(code) ?? [];
  const address = (inQuotes ?? bare)?.replaceAll('\\\\', '\\');
  const anchor = /\\l\s+"([^"]+)"/.exec(code)?.[1];
  return address === anchor ? undefined : address && address + (anchor ? `#${anchor}` : '');
}

export class ParagraphReader extends RunReader {
  /** The notes, links and drawings that are anchored in the paragraph, and follow it. */
  readonly anchored: Block[] = [];
  private readonly resources: ParagraphResources;
  private readonly readDrawing: (drawing: Element, look: Look) => Block[];

  constructor(resources: ParagraphResources, readDrawing: (drawing: Element, look: Look) => Block[]) {
    super();
    this.resources = resources;
    this.readDrawing = readDrawing;
  }

  override read(element: Element, look: Look): void {
    const { passages, parts } = this.resources;
    switch (element.name) {
      case 'hyperlink': {
        const address = addressOf(parts.get(attribute(element, 'id')));
        const anchor = attribute(element, 'anchor');
        this.readLink(element, address && anchor ? `${address}#${anchor}` : address, look);
        break;
      }
      case 'fldSimple':
        this.readLink(element, fieldAddress(attribute(element, 'instr') ?? ''), look);
        break;
      case 'fldChar':
        this.readFieldMark(element, look);
        break;
      case 'instrText': {
        const field = passages.fields.at(-1);
        if (field) field.code += rawText(element);
        break;
      }
      case 'commentRangeStart':
        passages.start(attribute(element, 'id'));
        break;
      case 'commentRangeEnd':
        passages.commented.set(attribute(element, 'id'), passages.end(attribute(element, 'id')));
        break;
      case 'footnoteReference':
      case 'endnoteReference':
      case 'commentReference':
        this.readReference(element, look);
        break;
      default:
        if (DRAWINGS.has(element.name)) this.anchor(this.readDrawing(element, look));
        else super.read(element, look);
    }
  }

  protected override add(text: string, look: Look): void {
    // What a field gives is mostly a link.
    const isInField = look.ink && this.resources.passages.fields.length > 0;
    super.add(text, isInField ? { ...look, designed: true } : look);
    this.resources.passages.add({ text, look });
  }

  protected override lookOfRun(properties: Element | undefined, inherited: Look): Look {
    const style = valueAt(properties, 'rStyle');
    return lookOf(properties, style ? { ...inherited, ...this.resources.styles(style).look } : inherited);
  }

  private anchor(blocks: readonly Block[]): void {
    for (const block of blocks) this.anchored.push(block);
  }

  private readLink(link: Element, address: string | undefined, look: Look): void {
    const start = this.spans.length;
    this.readChildren(link, { ...look, designed: true });
    const shown = this.spans.slice(start).filter((span) => span.look.change !== 'deleted');
    if (shown.length > 0) this.anchor(linkNote(plainText(shown), address));
  }

  private readFieldMark(mark: Element, look: Look): void {
    const { passages } = this.resources;
    const type = attribute(mark, 'fldCharType');
    if (type === 'begin') {
      const field = { code: '' };
      passages.fields.push(field);
      passages.start(field);
      this.add(formValue(childAt(mark, 'ffData')), { ...look, font: undefined });
    }
    const field = type === 'end' && passages.fields.pop();
    if (!field) return;
    const result = passages.end(field);
    this.anchor(linkNote(result, fieldAddress(field.code)));
    const [, code, font] = /^\s*SYMBOL\s+(\w+)(?:.*?\\f\s+"([^"]+)")?/i.exec(field.code) ?? [];
    if (code && !result) this.addSymbol(Number(code), font, look);
  }

  private readReference(reference: Element, look: Look): void {
    const { notes, passages } = this.resources;
    const passage = passages.commented.get(attribute(reference, 'id'));
    const note = notes(reference, passage && quoted(passage));
    if (!note) return;
    this.add(note.mark, { ...look, shift: undefined, font: undefined });
    this.anchor(note.blocks);
  }
}
