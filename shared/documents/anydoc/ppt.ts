// anydoc runs the slides of a .ppt together, and would read 10⁶ as 106 and 50 µg as 50 mg. So amended copies of the
// slides are added to the end of the file, as PowerPoint itself adds them when it saves.
import { openContainer } from '../container.ts';
import { hiddenMark } from '../marks.ts';
import { inFont } from '../symbol-fonts.ts';
import {
  bytesOf,
  directoryOf,
  holdsRecords,
  type PptRecord,
  RECORD,
  recordAt,
  recordsIn,
  recordsUnder,
  runsIn,
} from './ppt-records.ts';
import { type Prepared, raisedCharacter, SLIDE_BREAK } from './prepared.ts';

const STREAM = 'PowerPoint Document';
/** A copy may be twice as long, since its text has two bytes for each character. */
const MOST_GROWTH = 4;
const HIDDEN = 0x04;
const PLAIN_TEXT_BOX = 4;

const NOTICE =
  '[Not kept of a .ppt: layout, arrows, colours, striking, links and charts. Tables are read cell by cell.]';
const NOT_AMENDED =
  '[This .ppt is damaged. It is read without slide numbers, with its hidden slides, and 10⁶ may read 106.]';

const wideText = (text: string): PptRecord => ({ kind: 0, type: RECORD.wideText, body: Buffer.from(text, 'utf16le') });
const textBox = (text: string) => [
  { kind: 0, type: RECORD.textStart, body: Buffer.of(PLAIN_TEXT_BOX, 0, 0, 0) },
  wideText(text),
];

/** The text as it is seen. It keeps its length, by which its paragraphs find their bullets. */
function asShown(text: string, styles: Buffer, fonts: readonly string[]): string {
  let shown = '';
  for (const { length, font = -1, symbolFont = font, shift = 0 } of runsIn(styles, text.length)) {
    shown += text.slice(shown.length, shown.length + length).replace(/./g, (character) => {
      const symbol = inFont(character, fonts[character >= '\uf000' ? symbolFont : font] ?? '');
      const seen = symbol.length === 1 ? symbol : '•';
      return shift > 0 ? raisedCharacter(seen) : seen;
    });
  }
  return shown + text.slice(shown.length);
}

function amended(bytes: Buffer, fonts: readonly string[], isHidden: (id: number) => boolean): Buffer {
  const amend = (parent: Buffer, depth: number, listsSlides: boolean): Buffer =>
    bytesOf(
      recordsIn(parent).flatMap((record, index, all) => {
        const { kind, type, body } = record;
        // The lists of notes and of masters have another instance.
        if (holdsRecords(record, depth))
          return { ...record, body: amend(body, depth + 1, type === RECORD.slideList && kind >> 4 === 0) };
        if (type === RECORD.slideEntry && listsSlides)
          return [
            record,
            ...textBox(SLIDE_BREAK),
            ...(isHidden(body.readUInt32LE()) ? textBox(hiddenMark('slide')) : []),
          ];
        const styles = all[index + 1];
        if ((type !== RECORD.wideText && type !== RECORD.narrowText) || styles?.type !== RECORD.textStyles)
          return record;
        return wideText(asShown(body.toString(type === RECORD.wideText ? 'utf16le' : 'latin1'), styles.body, fonts));
      }),
    );
  return amend(bytes, 0, false);
}

function withAmendedSlides(stream: Buffer, user: Buffer): Buffer {
  const { places, documentId } = directoryOf(stream, user);
  const recordOf = (id: number) => recordAt(stream, places.get(id)?.readUInt32LE() ?? stream.length);
  const inDocument = recordsUnder(recordOf(documentId));
  const fonts = inDocument.flatMap(({ type, body }) =>
    type === RECORD.font ? body.toString('utf16le', 0, 64).split('\0', 1) : [],
  );
  const isHidden = (id: number) =>
    recordsIn(recordOf(id).body).some(({ type, body }) => type === RECORD.showSettings && (body[10] ?? 0) & HIDDEN);
  const slideIds = inDocument.flatMap(({ type, body }) => (type === RECORD.slideEntry ? body.readUInt32LE() : []));
  let end = stream.length;
  const copies = [...new Set([documentId, ...slideIds])].map((id) => {
    const copy = amended(bytesOf([recordOf(id)]), fonts, isHidden);
    end += copy.length;
    // Slides that share their bytes could unfold without limit.
    if (end > MOST_GROWTH * stream.length) throw new RangeError('The slides overlap.');
    return { id, copy, at: end - copy.length };
  });
  for (const { id, at } of copies) places.get(id)?.writeUInt32LE(at);
  return Buffer.concat([stream, ...copies.map(({ copy }) => copy)]);
}

export async function preparePpt(bytes: Uint8Array): Promise<Prepared> {
  const container = await openContainer(bytes);
  const [stream = Buffer.of(), user = Buffer.of()] = [STREAM, 'Current User'].map(container.stream);
  try {
    container.replace(STREAM, withAmendedSlides(stream, user));
  } catch (error) {
    // An offset leads nowhere. anydoc tells a locked file from a broken one, and can still find the text of some.
    if (error instanceof RangeError) return { bytes, notice: `${NOTICE}\n${NOT_AMENDED}` };
    throw error;
  }
  return { bytes: container.save(), notice: NOTICE };
}
