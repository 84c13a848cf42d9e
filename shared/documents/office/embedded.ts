import { type Block, paragraph } from '../blocks.ts';
import type { ParsedFile } from '../types.ts';
import type { Part } from './archive.ts';

/** The document shows a corner of the workbook, which may be far longer than the document itself. */
const MOST_PARTS = 10;

/** The name of the stream that an old Excel object has, among objects of any other program. */
const XLS_STREAM = Buffer.from('Workbook', 'utf16le');

async function readWorkbook(part: Part): Promise<ParsedFile | undefined> {
  const ending = /\.(xls[xmb]?)$/.exec(part.path ?? '')?.[1];
  const bytes = (ending || part.type === 'oleObject') && (await part.bytes());
  if (!bytes) return undefined;
  if (ending === 'xlsx' || ending === 'xlsm') return (await import('../sheets/xlsx.ts')).xlsxFile(bytes);
  if (!ending && !Buffer.from(bytes).includes(XLS_STREAM)) return undefined;
  return (await import('../sheets/other-workbooks.ts')).otherWorkbookFile(ending === 'xlsb' ? ending : 'xls', bytes);
}

function workbookBlocks({ document: { pages } }: ParsedFile): Block[] {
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
    // A damaged or locked workbook is no reason to refuse its host, where it is then marked as not read.
    const workbook = await readWorkbook(part).catch(() => undefined);
    if (workbook) workbooks.set(part.id, workbookBlocks(workbook));
  }
  return workbooks;
}
