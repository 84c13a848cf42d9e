// The little of a .ppt's structure that it takes to amend one. The offsets and codes are those of [MS-PPT].
export const RECORD = {
  showSettings: 0x3f9,
  slideEntry: 0x3f3,
  textStart: 0xf9f,
  wideText: 0xfa0,
  textStyles: 0xfa1,
  narrowText: 0xfa8,
  font: 0xfb7,
  slideList: 0xff0,
  edit: 0xff5,
};

const HEAD_BYTES = 8;
const DEEPEST = 32;
const MOST_EDITS = 100;

export interface PptRecord {
  /** Its version, and above that its instance. */
  kind: number;
  type: number;
  body: Buffer;
}

export const holdsRecords = ({ kind }: PptRecord, depth: number) => (kind & 0xf) === 0xf && depth < DEEPEST;

export function recordAt(bytes: Buffer, at: number): PptRecord {
  const body = bytes.subarray(at + HEAD_BYTES, at + HEAD_BYTES + bytes.readUInt32LE(at + 4));
  return { kind: bytes.readUInt16LE(at), type: bytes.readUInt16LE(at + 2), body };
}

export function recordsIn(bytes: Buffer): PptRecord[] {
  const records: PptRecord[] = [];
  for (let at = 0; at + HEAD_BYTES <= bytes.length; at += HEAD_BYTES + bytes.readUInt32LE(at + 4))
    records.push(recordAt(bytes, at));
  return records;
}

export const recordsUnder = (record: PptRecord, depth = 0): PptRecord[] =>
  holdsRecords(record, depth) ? recordsIn(record.body).flatMap((child) => recordsUnder(child, depth + 1)) : [record];

export const bytesOf = (records: readonly PptRecord[]): Buffer =>
  Buffer.concat(
    records.flatMap(({ kind, type, body }) => {
      const head = Buffer.alloc(HEAD_BYTES);
      head.writeUInt32LE(body.length, head.writeUInt16LE(type, head.writeUInt16LE(kind)));
      return [head, body];
    }),
  );

/** For the document and each slide, by its id, the four bytes that say where it is. Each save adds a list of these. */
export function directoryOf(stream: Buffer, user: Buffer): { places: Map<number, Buffer>; documentId: number } {
  const places = new Map<number, Buffer>();
  const last = recordAt(stream, user.readUInt32LE(16));
  for (let edit = last, count = 0; edit.type === RECORD.edit && count < MOST_EDITS; count++) {
    const list = recordAt(stream, edit.body.readUInt32LE(12)).body;
    for (let at = 0; at < list.length; ) {
      const head = list.readUInt32LE(at);
      at += 4;
      for (let id = head & 0xfffff, left = head >>> 20; left > 0; left--, id++, at += 4)
        if (!places.has(id)) places.set(id, list.subarray(at, at + 4));
    }
    edit = recordAt(stream, edit.body.readUInt32LE(8));
  }
  return { places, documentId: last.body.readUInt32LE(16) };
}

/** The bits that announce each field of a paragraph's style, but for its colour and its tabs. Each has two bytes. */
const PARAGRAPH_FIELDS = {
  beforeTabs: [0xf, 0x80, 0x10, 0x40, 0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000],
  afterTabs: [0x10000, 0xe0000, 0x200000],
};
const [BULLET_COLOUR, TABS] = [0x20, 0x100000];
const RUN_FIELDS = {
  style: 0x3eb7,
  font: 0x10000,
  asianFont: 0x200000,
  latinFont: 0x400000,
  symbolFont: 0x800000,
  size: 0x20000,
  colour: 0x40000,
  shift: 0x80000,
};

export type TextRun = { length: number } & Partial<Record<keyof typeof RUN_FIELDS, number>>;

/** The runs of a text of this length. They follow the styles of its paragraphs. */
export function runsIn(styles: Buffer, length: number): TextRun[] {
  let at = 0;
  const next = (bytes: number) => {
    at += bytes;
    return at <= styles.length ? styles.readIntLE(at - bytes, bytes) : 0;
  };
  for (let done = 0; done <= length && at < styles.length; ) {
    const [count, , fields] = [next(4), next(2), next(4)];
    const bytesFor = (bits: number[]) => 2 * bits.filter((bit) => fields & bit).length;
    done += count;
    at += bytesFor(PARAGRAPH_FIELDS.beforeTabs) + (fields & BULLET_COLOUR ? 4 : 0);
    const tabs = fields & TABS ? next(2) >>> 0 : 0;
    at += 4 * tabs + bytesFor(PARAGRAPH_FIELDS.afterTabs);
  }
  const runs: TextRun[] = [];
  while (at < styles.length) {
    const [count, fields] = [next(4) >>> 0, next(4)];
    const given = Object.entries(RUN_FIELDS).filter(([, bit]) => fields & bit);
    runs.push({ length: count, ...Object.fromEntries(given.map(([name]) => [name, next(name === 'colour' ? 4 : 2)])) });
  }
  return runs;
}
