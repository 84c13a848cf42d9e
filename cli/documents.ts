import { type Engine, openEngine } from '../local/documents/engine.ts';
import type { CallOptions } from '../local/documents/prepare.ts';
import type { LocalFile } from './files.ts';
import type { CommandFlags } from './options.ts';
import { startProgress } from './progress.ts';

/** Runs `work` on the files in this process, however long their OCR takes, with a progress bar where that is long. */
export async function withEngine<Result>(
  files: readonly LocalFile[],
  { data, encoding }: CommandFlags,
  work: (engine: Engine, call: CallOptions) => Promise<Result>,
): Promise<Result> {
  const engine = await openEngine(files, { cacheDir: data, encoding, waitSeconds: Infinity });
  const bar = startProgress(files.map(({ name }) => name).join(', '));
  try {
    return await work(engine, {
      onProgress: ({ files, filesParsed, pagesAwaitingOcr }) =>
        bar.update({ status: filesParsed < files ? 'processing' : 'ready', pagesAwaitingOcr }),
    });
  } finally {
    bar.stop();
    await engine.close();
  }
}
