import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Line as OcrLine, Worker } from 'tesseract.js';
import { cleanLine } from '../pdf/clean-text.ts';
import { readingOf } from '../pdf/page-reading.ts';
import { drawPages, imageOf } from '../pdf/render.ts';
import type { Line, PageReading } from '../pdf/types.ts';

const PIXELS = 2000;
/** Out of 100. Below this, a line is Tesseract's reading of a photograph or a chart's strokes. */
const MIN_CONFIDENCE = 35;

let engine: Promise<Worker> | undefined;

async function startEngine(): Promise<Worker> {
  const { createWorker, OEM, PSM } = await import('tesseract.js');
  const languages = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  // Without a path of its own it would download the language, and without "none" it would write to the disk.
  const worker = await createWorker('eng', OEM.LSTM_ONLY, {
    langPath: join(languages, '4.0.0_best_int'),
    cacheMethod: 'none',
  });
  await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO });
  return worker;
}

function lineOf({ text, bbox, baseline, rowAttributes }: OcrLine): Line {
  const style = { size: Math.round(rowAttributes.rowHeight / 3), font: '', bold: false, italic: false, color: 0 };
  return { text: cleanLine(text), left: bbox.x0 / 3, right: bbox.x1 / 3, baseline: baseline.y0 / 3, style };
}

export async function recognizePage(pdf: Uint8Array, page: number): Promise<PageReading> {
  engine ??= startEngine();
  const [bitmap] = drawPages(pdf, [page], PIXELS);
  if (!bitmap) throw new Error();
  const png = await (await imageOf(bitmap)).toColourspace('b-w').png({ compressionLevel: 0 }).toBuffer();
  const { data } = await (await engine).recognize(png, {}, { text: false, blocks: true });
  const lines = (data.blocks ?? [])
    .flatMap(({ paragraphs }) => paragraphs.flatMap((paragraph) => paragraph.lines))
    .filter(({ confidence, text }) => confidence >= MIN_CONFIDENCE && text.trim())
    .map(lineOf);
  return readingOf({ width: bitmap.width / 3, height: bitmap.height / 3, lines, marks: [] });
}
