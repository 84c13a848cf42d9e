import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';
import { CONVERSE_LIMITS, converseBlockOf } from '../local/documents/results.ts';
import { DogearError } from '../shared/errors.ts';
import { sha256Of } from '../shared/store/keys.ts';
import { unescapeText } from '../shared/text/markup.ts';
import { withEngine } from './documents.ts';
import { CommandError } from './failure.ts';
import { loadFile } from './files.ts';
import type { CommandFlags } from './options.ts';
import { print, printJson } from './terminal.ts';

interface ReadFlags extends CommandFlags {
  query?: string;
  pattern?: string;
  pageRange?: string;
  pageLabel?: string;
  maxPages?: number;
  as?: string;
  compareWith?: string;
  sql?: string;
  table?: unknown;
  offset?: number;
  out?: string;
}

export async function read(path: string, flags: ReadFlags): Promise<void> {
  const files = await Promise.all([path, flags.compareWith ?? []].flat().map((name) => loadFile(name, flags)));
  const { status, blocks } = await withEngine(files, flags, async (engine, call) => {
    const [upload_id, compare_with] = (await engine.list()).map(({ uploadId }) => uploadId);
    const {
      query,
      pattern,
      pageRange: pages,
      pageLabel: page_label,
      maxPages: max_pages,
      as,
      sql,
      table,
      offset,
    } = flags;
    const input = { upload_id, compare_with, query, pattern, pages, page_label, max_pages, as, sql, table, offset };
    const result = await engine.read(input, CONVERSE_LIMITS, call);
    // To the tool, a refused file is one more wrong input. A command has another exit code for it.
    for (const { filename, error } of await engine.list()) {
      if (error) throw new DogearError(error.code, `${filename}: ${error.message}`);
    }
    return result;
  });
  const content = blocks.map(converseBlockOf);
  if (status === 'error') throw new CommandError('read', unescapeText(content.map(({ text }) => text).join(' ')));
  const lines = await Promise.all(content.map((block) => lineOf(block, flags.out)));
  if (flags.json) printJson({ status, content });
  else print(lines.join('\n'));
}

/** A block's text, or else where its bytes went. */
async function lineOf({ text = '', image, document }: ToolResultContentBlock, folder?: string): Promise<string> {
  const { format, source } = image ?? document ?? {};
  if (!source?.bytes) return text;
  if (folder === undefined) return `[${format}, ${source.bytes.length} bytes: --out DIR saves it]`;
  // A name from the content, so that a later read into the same folder overwrites nothing else.
  const path = join(folder, `${sha256Of(source.bytes).slice(0, 12)}.${format}`);
  await mkdir(folder, { recursive: true });
  await writeFile(path, source.bytes);
  return `[saved as ${path}]`;
}
