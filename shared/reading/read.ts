import { fits, textLoad } from '../text/room.ts';
import { type Answer, NO_ROOM, textBlock } from './answer.ts';
import { parseInput } from './input.ts';
import { readOutline } from './outline.ts';
import { readPages } from './pages.ts';
import { ReadError } from './read-error.ts';
import { readScan } from './scan.ts';
import { readQuery } from './search/query.ts';
import type { ReadInput } from './tool-spec.ts';
import type { ReadContext, ReadMode, ReadResult } from './types.ts';
import { listUploads } from './uploads.ts';

type Reader = (input: ReadInput, context: ReadContext) => Answer | Promise<Answer>;
type Mode = Exclude<ReadMode, 'invalid'>;

/** Those that need a library of their own are loaded at their first use, and not at a cold start. */
const READERS: Record<Mode, Reader> = {
  list: listUploads,
  outline: readOutline,
  pages: readPages,
  query: readQuery,
  pattern: async (input, context) => (await import('./search/pattern.ts')).readPattern(input, context),
  compare: async (input, context) => (await import('./compare/read-comparison.ts')).readComparison(input, context),
  scan: readScan,
  sql: async (input, context) => (await import('./sql/read-sql.ts')).readSql(input, context),
  table: async (input, context) => (await import('./table/read-table.ts')).readTable(input, context),
};

function modeOf(input: ReadInput): Mode {
  if (input.compare_with) return 'compare';
  if (input.sql) return 'sql';
  if (Object.keys(input.table ?? {}).length) return 'table';
  if (input.scan) return 'scan';
  if (input.pattern) return 'pattern';
  if (input.query) return 'query';
  if (input.pages || input.page_range || input.page_label || (input.as ?? 'auto') !== 'auto') return 'pages';
  if (input.table) return 'table';
  return input.upload_id ? 'outline' : 'list';
}

function resultOf(
  status: ReadResult['status'],
  mode: ReadMode,
  { blocks, pages = {} }: Answer,
  context: ReadContext,
): ReadResult {
  const text = blocks.map((block) => (block.kind === 'text' ? block.text : block.uploadId)).join('\n');
  const sources = context.shelf.entries.map(({ uploadId }) => uploadId).filter((uploadId) => text.includes(uploadId));
  return { status, mode, blocks, sources, pages };
}

/** One call of document_read. Any input gives a result; only a storage fault throws. */
export async function readDocument(input: unknown, context: ReadContext): Promise<ReadResult> {
  let mode: ReadMode = 'invalid';
  try {
    const call = parseInput(input, context.smallModel !== undefined);
    mode = modeOf(call);
    return resultOf('success', mode, await READERS[mode](call, context), context);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    const message = fits(textLoad(error.message, context.profile), context.room) ? error.message : NO_ROOM;
    return resultOf('error', mode, { blocks: [textBlock([message])] }, context);
  }
}
