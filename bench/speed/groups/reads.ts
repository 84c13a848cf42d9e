import type { Conversation } from '../../../client/index.ts';
import type { ReadInput } from '../../../shared/reading/tool-spec.ts';
import { CHART_EVERY, csv, pdf } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { words } from '../../inputs/words.ts';
import type { Group, Setting } from '../group.ts';
import { repeat } from '../sample.ts';
import { restart, type Server, startServer } from '../server.ts';
import { betweenModelCalls, takeTurn } from '../turn.ts';

const CONVERSATION = 'reads';

/** Enriched files in a new process, and each kind of read of them. No search is made twice. */
async function prepare({ workspace, scale }: Setting) {
  const server = await startServer(workspace);
  const conversation = server.client.conversation(CONVERSATION);
  const [report, revised, orders] = [pdf(50 * scale), pdf(50 * scale, { isRevised: true }), csv(2000 * scale)];
  await conversation.upload(report.name, report.bytes);
  await server.order('enrich');
  for (const { name, bytes } of [revised, orders]) await conversation.upload(name, bytes);

  const random = randomFrom('queries');
  const upload_id = report.name;
  const search = () => ({ upload_id, query: words(8, random) });
  const kinds: Record<string, () => ReadInput> = {
    'List of uploads': () => ({}),
    Outline: () => ({ upload_id }),
    Search: search,
    Pattern: () => ({ upload_id, pattern: `${words(1, random)}\\s+\\d+` }),
    'Text page': () => ({ upload_id, page_range: { start: 21, end: 21 } }),
    'Page by its printed number': () => ({ upload_id, page_label: '21' }),
    'Page with a stored picture': () => ({ upload_id, page_range: { start: CHART_EVERY, end: CHART_EVERY } }),
    'Table totals': () => ({
      upload_id: orders.name,
      table: { group_by: ['Region'], aggregates: [{ fn: 'sum', column: 'Amount' }] },
    }),
    Comparison: () => ({ upload_id, compare_with: revised.name }),
    'Picture, newly drawn': newPages(upload_id),
    'PDF slice, 3 pages': () => ({ upload_id, page_range: { start: 21, end: 23 }, as: 'pdf' }),
  };
  return { server: await restart(workspace, server), kinds: Object.entries(kinds), search };
}

/** Odd pages have no chart, and so no stored picture. */
function newPages(upload_id: string): () => ReadInput {
  let page = -1;
  return () => {
    page += 2;
    return { upload_id, page_range: { start: page, end: page }, as: 'image' };
  };
}

export function measureRead(server: Server, conversation: Conversation, input: ReadInput) {
  return server.measure(async () => {
    const { status, content } = await conversation.read(input);
    if (status === 'error') throw new Error(`${JSON.stringify(input)} was refused: ${content[0]?.text}`);
  });
}

export const reads: Group = {
  title: 'Reads over HTTP',
  method: '`POST …/read` on a PDF of 50 pages or a CSV of 2,000 rows, once it is loaded.',
  scales: true,
  async *rows(setting) {
    let { server, kinds, search } = await prepare(setting);
    const read = (input: ReadInput) => measureRead(server, server.client.conversation(CONVERSATION), input);
    for (const [label, input] of kinds) yield [label, await repeat(() => read(input()))];
    const firstSearch = async () => {
      server = await restart(setting.workspace, server);
      return read(search());
    };
    yield ['Search, as the first request of a process', await repeat(firstSearch)];
  },
};

export const tool: Group = {
  title: 'Reads inside a turn',
  method: "The same reads as tool calls: from the model's call until it is sent the result.",
  scales: true,
  async *rows(setting) {
    const { server, kinds } = await prepare(setting);
    const conversation = server.client.conversation(CONVERSATION);
    await takeTurn(conversation, 'Hello.', { attach: await conversation.listUploads() });
    for (const [label, input] of kinds) {
      const readInTurn = async () => {
        // Earlier results then leave the prompt, so that each read meets a request of about the same size.
        await server.order('coolCache');
        return server.measure(() => takeTurn(conversation, `Read ${JSON.stringify(input())}`), betweenModelCalls);
      };
      yield [label, await repeat(readInTurn)];
    }
  },
};
