import { z } from 'zod';

export const TOOL_NAME = 'document_read';

export const DEFAULT_MAX_PAGES = 8;
export const MOST_PAGES = 20;

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(30);

const tableSchema = z
  .strictObject({
    sheet: z.string(),
    where: listOf(
      z.strictObject({
        column: z.string(),
        op: z.enum(['=', '!=', '<', '<=', '>', '>=', 'contains']),
        value: z.union([z.string(), z.number()]),
      }),
    ),
    group_by: listOf(z.string()),
    aggregates: listOf(
      z.strictObject({ fn: z.enum(['count', 'sum', 'avg', 'min', 'max']), column: z.string().optional() }),
    ),
  })
  .partial();

/** Every model call pays for these descriptions, so each says only what a result cannot say later. */
export const readInputSchema = z
  .strictObject({
    upload_id: z.string().describe('Id or file name; "conversation" for compacted turns. Omit to search all.'),
    query: z.string().describe('Keywords; ranks pages'),
    pattern: z.string().describe('Regex, ignoring case; counts and shows matches'),
    pages: z.string().max(1000).describe('Such as "2,7-8"'),
    page_range: z.strictObject({ start: z.int().min(1), end: z.int().min(1).optional() }),
    page_label: z.string().describe('A page number as printed'),
    max_pages: z.int().min(1).describe(`Default ${DEFAULT_MAX_PAGES}, at most ${MOST_PAGES}`),
    as: z.enum(['auto', 'text', 'image', 'pdf']).describe('auto: text, plus pictures of visual pages'),
    compare_with: z.string().describe('Another upload; shows what differs'),
    sql: z
      .string()
      .max(20_000)
      .describe(
        "One DuckDB SELECT over all rows, for exact totals. Tables: data (upload_id's only table), a sheet's name, " +
          '"other.csv". Text files have the columns page and line.',
      ),
    scan: z
      .string()
      .max(2000)
      .describe('A task, such as "summarise" or "every fee", for a small model that reads all pages'),
    table: tableSchema.describe('Exact totals over all rows of a sheet or CSV. Dates as YYYY-MM-DD.'),
    offset: z.int().min(0).describe('Continues a cut result'),
  })
  .partial();

export type ReadInput = z.infer<typeof readInputSchema>;
export type TableQuery = z.infer<typeof tableSchema>;

/** `sql` and `pages` do all that these do, so only programs are told of them. */
export const offeredSchema = readInputSchema.omit({ table: true, page_range: true });

/** An input that breaks one of these gets an error that says so, which is cheaper than stating them in every call. */
const UNSTATED = new Set(['$schema', 'additionalProperties', 'minimum', 'maximum', 'maxItems', 'maxLength']);

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A tool as every provider describes one. The input's schema is JSON Schema. */
export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: { type: 'object'; [keyword: string]: Json };
}

const specOf = (schema: z.ZodType): ToolSpec => ({
  name: TOOL_NAME,
  description:
    'Reads the attached files. No input lists them; upload_id alone gives an outline, or an image. ' +
    'Find pages with query or pattern, then read them with pages. Make independent calls together.',
  inputSchema: JSON.parse(
    JSON.stringify(z.toJSONSchema(schema), (key, value) => (UNSTATED.has(key) ? undefined : value)),
  ),
});

/** For reads that have a small model, as the server's have. */
export const documentReadSpec = specOf(offeredSchema);
export const specWithoutScan = specOf(offeredSchema.omit({ scan: true }));

const converseToolOf = (spec: ToolSpec) => ({ toolSpec: { ...spec, inputSchema: { json: spec.inputSchema } } });

/** The same two, as Bedrock's Converse API takes them. */
export const documentReadTool = converseToolOf(documentReadSpec);
export const toolWithoutScan = converseToolOf(specWithoutScan);
