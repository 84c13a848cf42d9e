import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Line, Worker } from 'tesseract.js';

export type OcrLine = Line;

let engine: Promise<Worker> | undefined;

async function start(): Promise<Worker> {
  const { createWorker, OEM, PSM } = await import('tesseract.js');
  const languages = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  // Without a path it would download the language, and without "none" it would write to the disk.
  const options = { langPath: join(languages, '4.0.0_best_int'), cacheMethod: 'none' };
  const worker = await createWorker('eng', OEM.LSTM_ONLY, options);
  // The default takes a page for one block, and would read straight across two columns.
  await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO });
  return worker;
}

/** The lines of a picture, in reading order. One engine serves the process for as long as it lives. */
export async function readLines(png: Buffer): Promise<OcrLine[]> {
  engine ??= start();
  const { data } = await (await engine).recognize(png, {}, { text: false, blocks: true });
  return (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines));
}
