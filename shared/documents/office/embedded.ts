import { type Block, paragraph } from '../blocks.ts';
import type { Part } from './archive.ts';

/** The document shows a corner of the workbook, which may be far longer than the document itself. */
const MOST_PARTS = 10;

async function workbookBlocks(bytes: Uint8Array): Promise<Block[]> {
  const { xlsxFile } = await import('../sheets/xlsx.ts');
  const { pages } = (await xlsxFile(bytes)).document;
  // The numbers of its images would be taken for those of the document's own.
  const texts = pages
    .slice(0, MOST_PARTS)
    .map(({ text }) => text.replace(/\[Image \d+/g, '[Image').replace(/^# /gm, 'Sheet: '));
  const cut = pages.length > MOST_PARTS ? ['[The embedded workbook goes on. Attach it by itself for the rest.]'] : [];
  return ['[Embedded workbook]', ...texts, ...cut].map(paragraph);
}

/** The workbooks that are embedded in a document or a slide, by their ids. One that cannot be read is left out. */
export async function readEmbedded(parts: readonly Part[]): Promise<Map<string, Block[]>> {
  const workbooks = new Map<string, Block[]>();
  for (const part of parts) {
    const bytes = /\.xls[xm]$/.test(part.path ?? '') && (await part.bytes());
    if (!bytes) continue;
    // A damaged or locked workbook is no reason to refuse its host, where it is then marked as not read.
    const blocks = await workbookBlocks(bytes).catch(() => undefined);
    if (blocks) workbooks.set(part.id, blocks);
  }
  return workbooks;
}
