// .xls, .xlsb and .ods. SheetJS writes them anew as .xlsx, so that one reader decides what every workbook means.
import type { WorkBook } from '@e965/xlsx';
import { refuseIfTooLong } from '../length-limit.ts';
import { withNotice } from '../not-kept.ts';
import { damaged, locked } from '../refusals.ts';
import type { ParsedFile } from '../types.ts';
import { odsLooks, type SheetLook, type WorkbookLook, xlsbLooks, xlsLooks } from './looks.ts';
import { asExcelFormat } from './ods-formats.ts';
import { xlsxFile } from './xlsx.ts';

export type OtherWorkbook = 'xls' | 'xlsb' | 'ods';

/** A sentence on what the file has and its text lacks, if there is any such thing. */
function notKept(things: readonly (string | false)[]): string | undefined {
  const listed = things.filter(Boolean).join('; ');
  return listed ? `Not kept of this workbook: ${listed}. An .xlsx would keep that.` : undefined;
}

async function loadSheetJs() {
  const sheetJs = await import('@e965/xlsx');
  // Files from before 1997 hold their text in a code page.
  sheetJs.set_cptable(await import('@e965/xlsx/dist/cpexcel'));
  return sheetJs;
}

function hide(workbook: WorkBook, looks: readonly SheetLook[]): void {
  const flagged = (indexes: number[]) =>
    Object.assign([], Object.fromEntries(indexes.map((at) => [at, { hidden: true }])));
  const sheets = workbook.SheetNames.map((name, index) => {
    const { isHidden, hiddenRows, hiddenColumns } = looks[index] ?? {};
    const sheet = workbook.Sheets[name] ?? {};
    if (hiddenRows) sheet['!rows'] = flagged(hiddenRows);
    if (hiddenColumns) sheet['!cols'] = flagged(hiddenColumns);
    return { name, Hidden: isHidden ? 1 : workbook.Workbook?.Sheets?.[index]?.Hidden };
  });
  workbook.Workbook = { WBProps: workbook.Workbook?.WBProps, Sheets: sheets };
}

export async function otherWorkbookFile(format: OtherWorkbook, file: Uint8Array): Promise<ParsedFile> {
  const { read, write, utils } = await loadSheetJs();
  const addressOf = (row: number, column: number) => utils.encode_cell({ r: row, c: column });
  const ods = format === 'ods' ? odsLooks(file, addressOf) : undefined;
  const look: WorkbookLook = ods ?? (format === 'xls' ? await xlsLooks(file, addressOf) : xlsbLooks(file));
  const looks = look.sheets;
  let workbook: WorkBook;
  try {
    const wanted = { cellNF: true, cellStyles: true, cellFormula: false, cellText: false, cellHTML: false };
    workbook = read(Buffer.from(ods?.bytes ?? file), { dense: true, ...wanted });
  } catch (error) {
    throw /password|encrypt/i.test(String(error)) ? locked() : damaged();
  }
  for (const [index, name] of workbook.SheetNames.entries()) {
    const sheet = workbook.Sheets[name] ?? {};
    // The declared range may reach to the sheet's last cell, and the writer would visit them all.
    const rows = Array.from(sheet['!data'] ?? [], (row) => row ?? []);
    const width = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
    refuseIfTooLong(width * rows.filter((row) => row.length > 0).length);
    for (const row of ods ? rows : []) {
      for (const cell of row) if (typeof cell?.z === 'string') cell.z = asExcelFormat(cell.z);
    }
    // SheetJS writes no empty cells, and their colour may be all that they say.
    for (const address of looks[index]?.cells.keys() ?? []) {
      const { r, c } = utils.decode_cell(address);
      const row = rows[r];
      if (row?.length && c < width && row[c]?.v === undefined) row[c] = { t: 's', v: '' };
    }
    sheet['!data'] = rows.length > 0 ? rows : [[]];
    sheet['!ref'] = `A1:${addressOf(Math.max(0, rows.length - 1), width - 1)}`;
  }
  hide(workbook, looks);
  // "unsafe" allows sheet names that Excel would not.
  const options = { type: 'buffer', bookType: 'xlsx', unsafe: true } as const;
  const parsed = await xlsxFile(
    write(workbook, options),
    looks.map(({ cells }) => cells),
  );
  const striking =
    look.strikesMore && (looks.length > 0 ? 'any striking of part of a cell' : 'which text is struck out');
  const notice = notKept([
    striking,
    look.coloursMore &&
      (looks.length > 0 ? 'colours or striking that a rule gives, and colours of part of a cell' : 'its colours'),
    look.hasDrawings && 'pictures, charts or boxes',
  ]);
  const onTotals = notKept([striking]);
  return {
    document: withNotice({ ...parsed.document, format }, notice && `[${notice}]`),
    tables: parsed.tables?.map((table) => (onTotals ? { ...table, notes: [...(table.notes ?? []), onTotals] } : table)),
  };
}
