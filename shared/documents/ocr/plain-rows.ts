// Tesseract's search for columns is slow, and it parts a table's labels from their figures and cuts figures in two.
// Most dense pages need no such search, and the way their ink lies shows which.

import { range, spread, sumOf } from '../../numbers.ts';
import { median } from '../collections.ts';
import { type Grey, INK } from './grey.ts';

/** Ink is counted in upright strips that are so many pixels wide. */
const STRIP = 8;
/** The slopes that a sheet may have got in the scanner: up to about one degree either way. */
const SLOPES = range(-10, 10).map((step) => step / 500);
const SAMPLED_STRIPS = 48;
/** A row of pixels with less ink than this holds only specks, or the tails of a few letters. */
const SPECKS = 12;
/** In pixels. Anything lower is the rest of a rule, or a line's accents. */
const LOWEST_BAND = 8;
const FEWEST_BANDS = 12;
/** In heights of the usual line. A `word` is wider than a bullet, and `prose` is longer than a table's figures. */
const LINE = { tall: 1.7, tallest: 3.2, gap: 0.7, word: 2, prose: 10 };
/** So many lines in a row with prose after the same gap are a column. */
const COLUMN_LINES = 3;

/** From the first to just before the last. */
type Span = [start: number, end: number];

const lengthOf = ([start, end]: Span) => end - start;

function spansWhere(length: number, holds: (at: number) => boolean): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < length; at++) {
    const start = at;
    while (at < length && holds(at)) at++;
    if (at > start) spans.push([start, at]);
  }
  return spans;
}

/** For each strip, the ink in each of its rows. */
function stripsOf({ pixels, width, height }: Grey): Uint8Array[] {
  return range(0, Math.floor(width / STRIP) - 1).map((index) => {
    const strip = new Uint8Array(height);
    for (let y = 0; y < height; y++) {
      const start = y * width + index * STRIP;
      let ink = 0;
      for (let at = start; at < start + STRIP; at++) if ((pixels[at] as number) < INK) ink++;
      strip[y] = ink;
    }
    return strip;
  });
}

/** The strips, each moved up so that lines of this slope become level. */
const levelled = (strips: readonly Uint8Array[], slope: number) =>
  strips.map((strip, at) =>
    strip.subarray(Math.round(Math.abs(slope) * STRIP * (slope > 0 ? at : strips.length - at))),
  );

function inkByRow(strips: readonly Uint8Array[], height: number): Uint16Array {
  const rows = new Uint16Array(height);
  for (const strip of strips) for (let y = 0; y < strip.length; y++) (rows[y] as number) += strip[y] as number;
  return rows;
}

/** Level lines gather the ink in the fewest rows. */
function slopeOf(strips: readonly Uint8Array[], height: number): number {
  const sharpness = SLOPES.map((slope) =>
    sumOf(inkByRow(spread(levelled(strips, slope), SAMPLED_STRIPS), height), (ink) => ink * ink),
  );
  return SLOPES[sharpness.indexOf(Math.max(...sharpness))] ?? 0;
}

/** The stretches of a band that wide gaps part, in heights of the usual line. */
function phrasesIn(strips: readonly Uint8Array[], [top, bottom]: Span, lineHeight: number): Span[] {
  const phrases: Span[] = [];
  const inLines = (strip: number) => (strip * STRIP) / lineHeight;
  for (const [start, end] of spansWhere(strips.length, (at) => !!strips[at]?.subarray(top, bottom).some(Boolean))) {
    const last = phrases.at(-1);
    if (last && inLines(start) - last[1] < LINE.gap) last[1] = inLines(end);
    else phrases.push([inLines(start), inLines(end)]);
  }
  return phrases;
}

const isProse = (phrase: Span) => lengthOf(phrase) >= LINE.prose;

/** The gaps in a line that have text before them and prose after them. */
const guttersIn = (phrases: readonly Span[]) =>
  phrases.flatMap((phrase, at): Span[] => {
    const before = phrases[at - 1];
    return before && lengthOf(before) >= LINE.word && isProse(phrase) ? [[before[1], phrase[0]]] : [];
  });

function hasColumns(lines: readonly Span[][]): boolean {
  const gutters = lines.map(guttersIn);
  const goesOn = ([start, end]: Span, at: number) =>
    range(1, COLUMN_LINES - 1).every((down) =>
      gutters[at + down]?.some(([left, right]) => left < end && start < right),
    );
  return gutters.some((gaps, at) => gaps.some((gap) => goesOn(gap, at)));
}

/** Whether a page is many lines of about one size, one below the other, with no picture and no columns of prose. */
export function isPlainRows(page: Grey): boolean {
  const upright = stripsOf(page);
  const strips = levelled(upright, slopeOf(upright, page.height));
  const rows = inkByRow(strips, page.height);
  const bands = spansWhere(page.height, (y) => (rows[y] ?? 0) >= SPECKS).filter(
    (band) => lengthOf(band) >= LOWEST_BAND,
  );
  const usual = median(bands.map(lengthOf));
  const lines = bands.map((band) => ({ height: lengthOf(band) / usual, phrases: phrasesIn(strips, band, usual) }));
  // A table's header may be tall. Prose in a tall band stands beside something that is out of step with it.
  const isRow = ({ height, phrases }: (typeof lines)[number]) =>
    height <= (phrases.length > 1 && phrases.some(isProse) ? LINE.tall : LINE.tallest);
  return lines.length >= FEWEST_BANDS && lines.every(isRow) && !hasColumns(lines.map(({ phrases }) => phrases));
}
