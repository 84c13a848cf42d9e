import { DogearError } from '../../errors.ts';
import { aside, type Block, paragraph } from '../blocks.ts';
import { CELL_CHARACTERS, createLengthMeter, type LengthMeter } from '../length-limit.ts';
import { attribute, childAt, childrenOf, findAll, rawText } from '../markup-tree.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import { loadGraphics } from '../office/graphics.ts';
import { paragraphsText } from '../office/run-text.ts';
import { ImageList } from '../page-images.ts';
import { damaged } from '../refusals.ts';
import type { Cell, ParsedFile } from '../types.ts';
import { type Sheet, workbookFile } from './workbook.ts';
import { type CellReader, loadCellReader, stringOf } from './xlsx-cells.ts';

/** From 0: "B7" is in column 1. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = 26 * column + (address.charCodeAt(at) & 31);
  return column - 1;
}

const rowOf = (address: string) => Number(address.replace(/^\D+/, ''));

async function readGrid(part: Part, readCell: CellReader, measure: LengthMeter) {
  const texts: string[][] = [];
  const values: Cell[][] = [];
  /** Only filled rows are kept, and one empty row for each gap between them. */
  const indexOfRow = new Map<number, number>();
  let number = 0;

  /** A label that is merged down belongs to each of its rows. A number is not repeated: it would be summed twice. */
  function fillDown([first = '', last = '']: string[]) {
    const column = columnOf(first);
    const label = values[indexOfRow.get(rowOf(first)) ?? -1]?.[column];
    if (typeof label !== 'string') return;
    for (let row = rowOf(first) + 1; row <= Math.min(rowOf(last), number); row++) {
      const index = indexOfRow.get(row) ?? -1;
      measure(index < 0 ? 1 : label.length);
      for (const cells of [texts[index], values[index]]) if (cells) cells[column] ??= label;
    }
  }

  await part.each(['row', 'mergeCell'], (element) => {
    if (element.name === 'mergeCell') return fillDown(element.attributes.ref?.split(':') ?? []);
    number = Number(element.attributes.r ?? number + 1);
    const rowTexts: string[] = [];
    const rowValues: Cell[] = [];
    let column = -1;
    for (const cell of childrenOf(element, 'c')) {
      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      const content = readCell(cell);
      if (!content) continue;
      [rowValues[column], rowTexts[column]] = content;
      measure(content[1].length + CELL_CHARACTERS);
    }
    if (rowTexts.length === 0) return;
    if (!indexOfRow.has(number - 1)) for (const rows of [texts, values]) rows.push([]);
    indexOfRow.set(number, texts.length);
    // An array that has grown keeps spare room, and a copy of it does not.
    texts.push(rowTexts.slice());
    values.push(rowValues.slice());
  });
  return { texts, values };
}

/** Comments, text boxes and charts. A chart's values are in the cells already, so only its title is kept. */
async function extrasOf(part: Part): Promise<Block[]> {
  const related = await part.related();
  const threads = findAll(await ofType(related, 'threadedComment')?.root(), 'threadedComment');
  // Excel repeats each thread as a note, behind a notice for old versions.
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const notes = findAll(await ofType(related, 'comments')?.root(), 'comment').filter(
    ({ attributes }) => !threaded.has(attributes.ref),
  );
  const drawing = ofType(related, 'drawing');
  const graphics = await loadGraphics((await drawing?.related()) ?? [], new ImageList());
  const shapes = findAll(await drawing?.root(), 'sp', 'pic', 'graphicFrame');
  return [
    ...[...notes, ...threads].flatMap((note) => {
      const text = childAt(note, 'text');
      return aside(`Comment on ${note.attributes.ref}`, stringOf(text) || rawText(text));
    }),
    ...shapes.flatMap((shape) => [...aside('Text box', paragraphsText(shape)), ...graphics(shape).slice(0, 1)]),
  ];
}

export async function xlsxFile(bytes: Uint8Array): Promise<ParsedFile> {
  const main = await openOfficeFile(bytes);
  if (main.target.endsWith('.bin')) {
    throw new DogearError('unsupported_format', 'This is a binary .xlsb workbook. Save it as .xlsx or CSV.');
  }
  const workbook = await main.root();
  if (!workbook) throw damaged();
  const parts = await main.related();
  const byId = indexById(parts);
  const from1904 = /^(?:1|true)$/.test(childAt(workbook, 'workbookPr')?.attributes.date1904 ?? '');
  const readCell = await loadCellReader(parts, from1904);
  const measure = createLengthMeter();

  const sheets: Sheet[] = [];
  for (const entry of childrenOf(childAt(workbook, 'sheets'))) {
    const { name = 'Sheet', state = 'visible' } = entry.attributes;
    const part = byId.get(attribute(entry, 'id'));
    // Old macro modules are listed as sheets, with no part behind them.
    if (!part) continue;
    const grid = await readGrid(part, readCell, measure);
    const notice = state !== 'visible' && grid.texts.length > 0 ? [paragraph('[Hidden sheet]')] : [];
    sheets.push({ name, ...grid, extras: [...(await extrasOf(part)), ...notice] });
  }
  return workbookFile('xlsx', sheets);
}
