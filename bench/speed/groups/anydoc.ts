import { createRequire } from 'node:module';
import { range } from '../../../shared/numbers.ts';
import { median } from '../../figures.ts';
import * as make from '../../inputs/documents.ts';
import { clock } from '../calls.ts';
import type { Group } from '../group.ts';
import { mediansOf, type Sample } from '../sample.ts';
import { startServer } from '../server.ts';
import { measureUpload } from './uploads.ts';

const LATER_UPLOADS = 7;

/** The native build. Dogear's own dependency is the WASM one, which is slower and so would flatter it. */
async function timeAnydoc({ bytes }: make.InputFile): Promise<number> {
  const { toMarkdownBytes } = createRequire(import.meta.url)('@firecrawl/anydoc');
  const started = clock();
  await toMarkdownBytes(bytes);
  return clock() - started;
}

/** Measures these files, or else generated ones. */
export const anydoc = (given?: make.InputFile[]): Group => ({
  title: 'Beside anydoc',
  method: `An upload until \`ready\`, taking turns with \`toMarkdownBytes\` of the native @firecrawl/anydoc. That side is \
engine time alone. The first upload also starts a parser process. Generated files have 900 pages and 50,000 rows.`,
  scales: false,
  async *rows({ workspace }) {
    for (const file of given ?? [make.docx(900), make.xlsx(50_000)]) {
      const server = await startServer(workspace);
      const first = await measureUpload(server, file);
      const later: Sample[] = [];
      const peerTimes: number[] = [];
      for (const _ of range(1, LATER_UPLOADS)) {
        later.push(await measureUpload(server, file));
        peerTimes.push(await timeAnydoc(file));
      }
      const peerMs = median(peerTimes);
      yield [`${file.name}, first in a new server`, { ...first, peerMs }];
      yield [`${file.name}, later`, { ...mediansOf(later), peerMs }];
      await server.stop();
    }
  },
});
