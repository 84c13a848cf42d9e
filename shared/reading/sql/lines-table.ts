import { randomUUID } from 'node:crypto';
import { oncePerObject } from '../../documents/collections.ts';
import type { PackedColumn, PackedTable } from '../../documents/tables/packed-table.ts';
import type { ParsedDocument } from '../../documents/types.ts';

const PAGES_PER_GROUP = 50;

function columnOf(name: string, lines: string[], valueType?: string): PackedColumn {
  const fields = { text: lines, ...(valueType && { value: lines.map(() => null) }) };
  const nothingToSay = { units: [], examples: [], unread: { count: 0, examples: [] }, notes: [], proven: [] };
  return {
    name,
    sqlName: name,
    kind: valueType ? 'number' : 'text',
    valueType,
    asText: !valueType,
    fields,
    ...nothingToSay,
  };
}

function tableOf({ pages }: ParsedDocument): PackedTable {
  const [groups, numbers, texts]: [number[], string[], string[]] = [[], [], []];
  for (let start = 0; start < pages.length; start += PAGES_PER_GROUP) {
    const group = pages.slice(start, start + PAGES_PER_GROUP).map(({ text }) => text.split('\n').filter(Boolean));
    const lines = group.flat();
    if (!lines.length) continue;
    groups.push(lines.length);
    texts.push(lines.join('\n'));
    numbers.push(group.flatMap((ofPage, index) => ofPage.map(() => start + index + 1)).join('\n'));
  }
  const columns = [columnOf('page', numbers, 'BIGINT'), columnOf('line', texts)];
  return { id: randomUUID(), name: 'lines', groups, columns, marked: {} };
}

/** A document without tables, such as a log, as a table of its lines: `page` and `line`. */
export const linesTable = oncePerObject(tableOf);
