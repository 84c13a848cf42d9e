// A streaming XML parser. Tokenising is the largest cost of a long Office file, and htmlparser2, saxes, saxen and ltx
// all take twice as long over it: they decode every byte first, and make a new string for every name.
import { decodeXML } from 'entities/decode';
import { damaged } from './refusals.ts';

export interface MarkupHandlers {
  onopentag(name: string, attributes: Record<string, string>): void;
  ontext(text: string): void;
  onclosetag(): void;
}

const [LESS, GREATER, SLASH, EQUALS, QUOTE, APOSTROPHE, BANG, QUESTION] = Buffer.from(`<>/="'!?`);

/** For each byte, whether it matches. */
const byteClass = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));

const SPACE = byteClass(/[\0- ]/);
const NAME = byteClass(/[^\0- />=]/);
const UNQUOTED = byteClass(/[^\0- >]/);
/** These stand for themselves, and end neither a text nor a value. */
const LITERAL = { text: byteClass(/[^<&\x80-\xff]/), value: byteClass(/[^"'&\x80-\xff]/) };

const CDATA = '<![CDATA[';
/** How all that is neither a tag nor text opens and closes. */
const SECTIONS = [
  [CDATA, ']]>'],
  ['<!--', '-->'],
  ['<?', '?>'],
  ['<!', '>'],
] as const;

/** In place of a position, where the rest of something is in a later chunk. */
const INCOMPLETE = -1;

interface Name {
  bytes: Uint8Array;
  full: string;
  /** Without its prefix. */
  local: string;
}

/** A file repeats a few hundred names. Each is kept under its hash, until another takes its place. */
const knownNames = new Array<Name | undefined>(4096).fill(undefined);

/** V8 keeps a single copy of each property name, which it compares without reading it. */
const interned = (text: string) => Object.keys({ [text]: true })[0] ?? text;

function nameOf(bytes: Buffer): Name {
  const full = bytes.toString();
  return { bytes: Uint8Array.from(bytes), full: interned(full), local: interned(full.slice(full.indexOf(':') + 1)) };
}

/** Elements are named without their prefix, and attributes with it. It forgives what old writers get wrong. */
export class XmlParser {
  private readonly handlers: MarkupHandlers;
  private readonly open: string[] = [];
  private bytes: Buffer = Buffer.alloc(0);
  /** The same bytes with one character for each, which is their meaning as long as they are ASCII. */
  private latin1 = '';
  private unread: Buffer[] = [];
  private bytesAwaited = 0;

  constructor(handlers: MarkupHandlers) {
    this.handlers = handlers;
  }

  write(chunk: Buffer): void {
    this.unread.push(chunk);
    this.bytesAwaited -= chunk.length;
    if (this.bytesAwaited <= 0) this.read();
  }

  end(): void {
    this.read();
    // The file was cut short.
    if (this.open.length > 0) throw damaged();
  }

  private read(): void {
    const bytes = Buffer.concat(this.unread);
    this.bytes = bytes;
    this.latin1 = bytes.toString('latin1');
    let at = 0;
    while (at < bytes.length) {
      const next = bytes[at] === LESS ? this.readMarkup(at) : this.readText(at);
      if (next === INCOMPLETE) break;
      at = next;
    }
    this.unread = [bytes.subarray(at)];
    // What is incomplete is read again only when it has doubled, so that a text of any length takes linear time.
    this.bytesAwaited = bytes.length - at;
  }

  // Each method that reads something gives the position after it.

  private readText(start: number): number {
    const literalEnd = this.skip(LITERAL.text, start);
    const end = this.bytes[literalEnd] === LESS ? literalEnd : this.latin1.indexOf('<', literalEnd);
    if (end < 0) return INCOMPLETE;
    this.handlers.ontext(end === literalEnd ? this.latin1.slice(start, end) : this.decoded(start, end));
    return end;
  }

  private readMarkup(start: number): number {
    const second = this.bytes[start + 1];
    if (second === undefined) return INCOMPLETE;
    if (second === SLASH) return this.readClosingTag(start);
    if (second === BANG || second === QUESTION) return this.readSection(start);
    if (NAME[second]) return this.readOpeningTag(start);
    this.handlers.ontext('<');
    return start + 1;
  }

  private readOpeningTag(start: number): number {
    const name = this.nameAt(start + 1);
    const attributes: Record<string, string> = {};
    let at = start + 1 + name.bytes.length;
    let isEmpty = false;
    for (let byte = this.bytes[at]; byte !== GREATER; byte = this.bytes[at]) {
      if (byte === undefined) return INCOMPLETE;
      if (!SPACE[byte]) isEmpty = byte === SLASH;
      at = NAME[byte] ? this.readAttribute(at, attributes) : at + 1;
      if (at === INCOMPLETE) return INCOMPLETE;
    }
    this.handlers.onopentag(name.local, attributes);
    if (isEmpty) this.handlers.onclosetag();
    else this.open.push(name.full);
    return at + 1;
  }

  private readAttribute(start: number, attributes: Record<string, string>): number {
    const { full: name, bytes } = this.nameAt(start);
    const equals = this.skip(SPACE, start + bytes.length);
    if (this.bytes[equals] !== EQUALS) {
      attributes[name] = '';
      return equals;
    }
    const opening = this.skip(SPACE, equals + 1);
    const quote = this.bytes[opening];
    if (quote !== QUOTE && quote !== APOSTROPHE) {
      const end = this.skip(UNQUOTED, opening);
      attributes[name] = this.decoded(opening, end);
      return end;
    }
    const literalEnd = this.skip(LITERAL.value, opening + 1);
    const end = this.bytes[literalEnd] === quote ? literalEnd : this.bytes.indexOf(quote as number, literalEnd);
    if (end < 0) return INCOMPLETE;
    attributes[name] = end === literalEnd ? this.latin1.slice(opening + 1, end) : this.decoded(opening + 1, end);
    return end + 1;
  }

  private readClosingTag(start: number): number {
    const { open } = this;
    const nameStart = this.skip(SPACE, start + 2);
    const { full, bytes } = this.nameAt(nameStart);
    const nameEnd = nameStart + bytes.length;
    const end = this.bytes[nameEnd] === GREATER ? nameEnd : this.latin1.indexOf('>', nameEnd);
    if (end < 0) return INCOMPLETE;
    // Excel's old drawings leave a <br> open, which its parent then closes.
    let depth = open.length - 1;
    while (depth >= 0 && open[depth] !== full) depth--;
    for (; depth >= 0 && open.length > depth; open.pop()) this.handlers.onclosetag();
    return end + 1;
  }

  private readSection(start: number): number {
    const [opening, closing] = SECTIONS.find(([one]) => this.latin1.startsWith(one, start)) ?? SECTIONS[3];
    const end = this.latin1.indexOf(closing, start + opening.length);
    if (end < 0) return INCOMPLETE;
    if (opening === CDATA) this.handlers.ontext(this.bytes.toString('utf8', start + opening.length, end));
    return end + closing.length;
  }

  private nameAt(start: number): Name {
    const { bytes } = this;
    let [end, hash] = [start, 0];
    for (; end < bytes.length && NAME[bytes[end] as number]; end++) hash = (31 * hash + (bytes[end] as number)) | 0;
    const slot = hash & (knownNames.length - 1);
    const known = knownNames[slot];
    if (known?.bytes.length === end - start && this.holds(known.bytes, start)) return known;
    knownNames[slot] = nameOf(bytes.subarray(start, end));
    return knownNames[slot];
  }

  private holds(expected: Uint8Array, start: number): boolean {
    for (let index = 0; index < expected.length; index++)
      if (this.bytes[start + index] !== expected[index]) return false;
    return true;
  }

  /** The position of the first byte that is not of this class. */
  private skip(skipped: Uint8Array, start: number): number {
    const { bytes } = this;
    let at = start;
    while (at < bytes.length && skipped[bytes[at] as number]) at++;
    return at;
  }

  private decoded(start: number, end: number): string {
    return decodeXML(this.bytes.toString('utf8', start, end));
  }
}
