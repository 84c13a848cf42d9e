// Office pastes a range of cells or a Visio drawing as an Enhanced Metafile. Nothing here can draw one, but its text is
// stored as text. The offsets are those of [MS-EMF].

const TEXT_RECORD = 84;
const TEXT_HEADER_BYTES = 76;
/** With this option the record holds the numbers of glyphs, and no characters. */
const GLYPH_NUMBERS = 0x10;
const LONGEST_TEXT = 20_000;

/** The text in the order in which it is drawn: a line for each height, with bars between pieces that stand apart. */
export function wordsInMetafile(bytes: Uint8Array): string {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = '';
  let last: { y: number; end: number; length: number } | undefined;
  for (let at = 0, size = 0; at + TEXT_HEADER_BYTES <= file.length && text.length < LONGEST_TEXT; at += size) {
    size = file.readUInt32LE(at + 4);
    if (size < 8) break;
    if (file.readUInt32LE(at) !== TEXT_RECORD || file.readUInt32LE(at + 52) & GLYPH_NUMBERS) continue;
    const record = file.subarray(at, at + size);
    const [x = 0, y = 0, length = 0, start = 0, widths = 0] = [36, 40, 44, 48, 72].map((offset) =>
      file.readInt32LE(at + offset),
    );
    const piece = record.subarray(start, start + 2 * length).toString('utf16le');
    if (!piece) continue;
    const advances = record.subarray(widths, widths + 4 * piece.length);
    let width = 0;
    for (let offset = 0; offset + 4 <= advances.length; offset += 4) width += advances.readInt32LE(offset);
    const gap = last ? Math.abs(x - last.end) / (width / piece.length) : 0;
    // Some programs draw letter by letter, with widths that are only rough.
    const isLetters = piece.length === 1 && last?.length === 1;
    const between = gap > (isLetters ? 3 : 1) ? ' | ' : gap > 0.3 && !isLetters ? ' ' : '';
    text += (last && y !== last.y ? '\n' : between) + piece;
    last = { y, end: x + width, length: piece.length };
  }
  return (text.length < LONGEST_TEXT ? text : `${text}…`).replace(/\n\s+/g, '\n').trim().toWellFormed();
}
