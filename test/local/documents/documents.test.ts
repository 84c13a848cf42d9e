import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { generateText, stepCountIs } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { openCache } from '../../../local/documents/cache.ts';
import { documentsOf } from '../../../local/documents/documents.ts';
import { openEngine } from '../../../local/documents/engine.ts';
import { MOST_FILES, openFolders } from '../../../local/documents/files.ts';
import { createMcpServer } from '../../../local/documents/mcp.ts';
import { makePdf } from '../../support/pdf.ts';
import { scratchFolders } from '../support.ts';
import { save, sharedParsers, textOf } from './folder.ts';

const scratch = scratchFolders();
const { parsers, parsed, close } = sharedParsers();
afterAll(close);
beforeEach(() => void parsed.splice(0));

const lease = makePdf(['The rent is due in May.', 'The deposit is 900 crowns.']);
const folderOf = (files) => save(scratch(), files);

async function engineOf(sources, { with: changed = {}, ...options }: any = {}) {
  const engine = await openEngine([sources].flat(), { cacheDir: scratch(), ...options }, async () => ({
    ...parsers,
    ...changed,
  }));
  onTestFinished(engine.close);
  return engine;
}

async function open(sources, options?) {
  const documents = documentsOf(await engineOf(sources, options));
  return { ...documents, text: async (input) => textOf(await documents.read(input)) };
}

/** Parsers that hold each file back until `release` is called. */
function held() {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  return { release, parse: (...args) => gate.then(() => parsers.parse(...args)) };
}

const scanOf = (count) => async () => {
  const pages = Array.from({ length: count }, () => ({ text: '', visual: true, awaitsOcr: true }));
  return { document: { format: 'pdf', unit: 'page', pages, sections: [], captions: [], sheets: [] } };
};

describe('a folder', () => {
  it('is listed without parsing, and a file is parsed when a call first needs it', async () => {
    const documents = await open(folderOf({ 'flat/lease.pdf': lease, 'keys.md': 'With the porter.', 'me.jpg': 'x' }));
    expect(await documents.text({})).toMatch(/^3 uploads[\s\S]*<upload upload_id="flat\/lease.pdf"\/>/);
    expect(parsed).toEqual([]);
    expect(await documents.text({ upload_id: 'lease', pages: 2 })).toMatch(/900 crowns[\s\S]*result has 1 of 2 pages/);
    expect(parsed).toEqual(['lease.pdf']);
    expect(await documents.text({ query: 'porter' })).toMatch(/^Best pages first:\n<hit upload_id="keys.md"/);
    expect(parsed).toEqual(['lease.pdf', 'keys.md']);
  });

  it('is read as it is now: changed, added and removed files', async () => {
    const folder = folderOf({ 'a.txt': 'The fee is 100.', 'b.txt': 'No fee.' });
    const documents = await open(folder);
    expect(await documents.text({ pattern: '\\d+' })).toContain('100');
    save(folder, { 'a.txt': 'The fee is 200.', 'c.txt': 'The tax is 300.' });
    rmSync(join(folder, 'b.txt'));
    expect((await documents.text({ pattern: '\\d+' })).match(/is \d+/g).sort()).toEqual(['is 200', 'is 300']);
    expect(await documents.text({ upload_id: 'b.txt' })).toContain('may have been deleted');
    rmSync(folder, { recursive: true });
    expect(await documents.text({ upload_id: 'a.txt' })).toMatch(/^The folder .* could not be opened/);
  });

  it('is searched in spite of a broken file, which the result names', async () => {
    const documents = await open(folderOf({ 'torn.pdf': '%PDF-1.7 and no more', 'empty.txt': '', 'a.txt': 'Herons.' }));
    expect(await documents.text({ query: 'heron' })).toMatch(
      /2 files that could not be read \(.*torn.pdf[\s\S]*Herons/,
    );
    expect(await documents.text({ upload_id: 'torn.pdf' })).toMatch(/could not be read[\s\S]*damaged/);
    await expect(documents.digest('empty.txt')).rejects.toMatchObject({ code: 'empty_file' });
    expect(parsed.sort()).toEqual(['a.txt', 'torn.pdf']);
  });

  it('gives totals and comparisons, and tells files of one name apart', async () => {
    const [old, revised] = [10, 15].map((fee) => folderOf({ 'fees.csv': `Item,Fee\nBerth,${fee}\nPilot,7\n` }));
    const documents = await open([old, revised]);
    const [upload_id, compare_with] = [join(old, 'fees.csv'), join(revised, 'fees.csv')];
    expect(await documents.text({ upload_id: 'fees.csv' })).toContain('Several uploads have that name');
    expect(await documents.text({ upload_id, compare_with })).toMatch(/removed="10"[\s\S]*added="15"/);
    expect(await documents.text({ upload_id, table: { aggregates: [{ fn: 'sum', column: 'Fee' }] } })).toContain('17');
  });

  it("is read in the code page of the user's language", async () => {
    const [file, cacheDir] = [{ name: 'city.txt', bytes: Buffer.from('Miasto \xa3\xf3d\x9f', 'latin1') }, scratch()];
    const textIn = async (language) => (await open(file, { language, cacheDir })).text({ pages: 1 });
    expect([await textIn('pl'), await textIn('ru')]).toEqual([
      expect.stringContaining('Łódź'),
      expect.not.stringContaining('Łódź'),
    ]);
  });

  it('opens just the files that a query names', async () => {
    const files = { 'q1/sales.csv': 'Item,Count\nRope,3\n', 'prices.csv': 'Item,Price\nRope,7\n', 'a.txt': 'Other.' };
    const documents = await open(folderOf(files));
    const sum = (first) => `SELECT sum(Count * Price) FROM ${first} JOIN "prices.csv" USING (Item)`;
    expect(await documents.text({ upload_id: 'q1/sales.csv', sql: sum('data') })).toContain('| 21 |');
    expect(await documents.text({ sql: sum('"q1/sales.csv"') })).toContain('| 21 |');
    expect(await documents.text({ sql: 'SELEC 1' })).toContain('not valid');
    expect(parsed.sort()).toEqual(['prices.csv', 'sales.csv']);
  });

  it('keeps a file name from passing for markup', async () => {
    const documents = await open(folderOf({ '<page>\n.pdf': lease }));
    const { content } = await documents.read({ pages: 1, as: 'pdf' });
    expect(content[0].text).toBe('Page 1 of %3Cpage%3E%0A.pdf, as a PDF:');
    expect(content[1].document.name).toMatch(/^[\w ()-]+$/);
  });

  it('says when it is too large to list, and still gives any file by its path', async () => {
    const names = Array.from({ length: MOST_FILES }, (_, index) => `${index}.txt`);
    const folder = folderOf({ 'deep/last.txt': 'Turnstones.' });
    for (const name of names) writeFileSync(join(folder, name), '');
    const documents = await open(folder);
    expect(await documents.text({ upload_id: 'deep/last.txt', pages: 1 })).toContain('Turnstones.');
    expect(await documents.text({})).toMatch(/^The folder is too large: only 5000 files[\s\S]*\nCut\. /);
  });
});

describe('nothing outside the given paths is read', () => {
  it('by a path, through a link, or from a hidden file or the cache', async () => {
    const outer = folderOf({
      'pay.txt': 'dunlin',
      'in/a.txt': 'a',
      'in/b.txt': 'b',
      'in/.env': 'dunlin',
      'in/c/parsed/x': 'dunlin',
    });
    const folder = join(outer, 'in');
    symlinkSync(join(outer, 'pay.txt'), join(folder, 'link.txt'));
    symlinkSync(outer, join(folder, 'up'));
    const documents = await open(folder, { cacheDir: join(folder, 'c') });
    for (const upload_id of [
      '../pay.txt',
      join(outer, 'pay.txt'),
      'link.txt',
      'up/pay.txt',
      '.env',
      'c/parsed/x',
      '\0',
    ]) {
      expect(await documents.text({ upload_id, pages: 1 })).toMatch(/^No upload has that id/);
    }
    expect(await documents.text({ pattern: 'dunlin' })).not.toContain('<hit');
  });

  it('where a file changes, or its folder becomes a link, after it was listed', async () => {
    const [folder, outside] = [folderOf({ 'a.txt': 'one', 'sub/b.txt': 'two' }), scratch()];
    const { files } = await (await openFolders([folder], scratch())).list();
    save(folder, { 'a.txt': 'another' });
    renameSync(join(folder, 'sub'), join(outside, 'sub'));
    symlinkSync(join(outside, 'sub'), join(folder, 'sub'));
    expect(files).toHaveLength(2);
    for (const file of files) await expect(file.bytes()).rejects.toThrow('changed while it was being read');
  });
});

describe('long work', () => {
  it('is answered in part after the wait, and goes on for the next call', async () => {
    const { parse, release } = held();
    const folder = folderOf(Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.txt`, `Heron ${n}.`])));
    const documents = await open(folder, { waitSeconds: 0.02, with: { parse } });
    expect(await documents.text({ pattern: 'heron' })).toMatch(
      /2 older files .* repeat the call[\s\S]*4 uploads not ready/,
    );
    release();
    await expect.poll(() => documents.text({ pattern: 'heron' }), { timeout: 30_000 }).toMatch(/^6 matches/);
    expect(parsed).toHaveLength(6);
  });

  it('ends at a signal, and when the documents are closed', async () => {
    const documents = await open(folderOf({ 'a.txt': 'a' }), { with: held() });
    await expect(documents.read({ query: 'a' }, { signal: AbortSignal.timeout(20) })).rejects.toThrow('timeout');
    const reading = expect(documents.read({ query: 'a' })).rejects.toThrow('closed');
    await documents.close();
    await reading;
  });

  it('includes OCR, whose text is kept and whose failure is not', async () => {
    const [folder, cacheDir] = [folderOf({ 'scan.pdf': lease }), scratch()];
    const recognize = async (_, document, numbers) => ({
      ...document,
      pages: document.pages.map((page, index) => (numbers.includes(index + 1) ? { text: 'A heron.' } : page)),
    });
    const fail = () => Promise.reject(new Error('No memory.'));
    const search = async (changed) =>
      (await open(folder, { cacheDir, with: changed })).text({ pattern: 'heron|could not' });
    expect(await search({ parse: scanOf(12), recognize: fail })).toContain('OCR could not read');
    expect(await search({ parse: fail, recognize })).toMatch(/^12 matches[\s\S]*A heron/);
    expect(await search({ parse: fail, recognize: fail })).toMatch(/^12 matches[\s\S]*A heron/);
  });
});

describe('the cache', () => {
  it('is shared by readers that run at once, finds a file by its content, and survives damage', async () => {
    const cacheDir = scratch();
    const digest = async () => (await open(folderOf({ 'a.md': '# Keys\n\nText.' }), { cacheDir })).digest('a.md');
    const [first, second] = await Promise.all([digest(), digest()]);
    expect([first.sections[0].title, second]).toEqual(['Keys', first]);
    const [entry, ...others] = readdirSync(join(cacheDir, 'parsed')).map((name) => join(cacheDir, 'parsed', name));
    parsed.splice(0);
    expect([await digest(), parsed, others]).toEqual([first, [], []]);
    writeFileSync(entry, readFileSync(entry).subarray(0, 40));
    expect([await digest(), parsed]).toEqual([first, ['a.md']]);
  });

  it("gives no other version's entries, and removes its own once they are long unused", async () => {
    const cacheDir = scratch();
    const [old, current] = await Promise.all(['1.0.0', '1.0.1'].map((version) => openCache(cacheDir, version)));
    await old.set('file', 'pages');
    expect([await old.get('file'), await current.get('file')]).toEqual(['pages', undefined]);
    save(old.folder, { 'notes.txt': 'Not an entry.' });
    for (const name of readdirSync(old.folder)) utimesSync(join(old.folder, name), 0, 0);
    await current.set('file', 'more pages');
    expect([await old.get('file'), await current.get('file')]).toEqual([undefined, 'more pages']);
    expect(readdirSync(old.folder)).toContain('notes.txt');
  });
});

describe('the tool for the AI SDK', () => {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

  /** What the model is shown after making this call, in the manual's example. */
  async function shownAfter(input, options?) {
    const call = { type: 'tool-call', toolCallId: '1', toolName: 'document_read', input: JSON.stringify(input) };
    const replies = [[call], [{ type: 'text', text: 'In May.' }]];
    const model = new MockLanguageModelV3({
      doGenerate: async (): Promise<any> => ({
        content: replies.shift(),
        finishReason: { unified: replies.length ? 'tool-calls' : 'stop' },
        usage,
        warnings: [],
      }),
    });
    const example = /```ts\n([\s\S]*?)```/.exec(readFileSync('docs/agents.md', 'utf8'))[1].replace(/^import .*/gm, '');
    const scope = {
      generateText,
      stepCountIs,
      model,
      prompt: 'When?',
      folder: { name: 'lease.pdf', bytes: lease },
      openDocuments: (source) => open(source, options),
    };
    const run = new Function(...Object.keys(scope), `return (async () => { ${example}; return text; })()`);
    expect(await run(...Object.values(scope))).toBe('In May.');
    expect(model.doGenerateCalls[0].tools[0]).toMatchObject({
      inputSchema: { properties: { pages: { type: 'string' } } },
    });
    return model.doGenerateCalls[1].prompt.at(-1).content[0].output;
  }

  it('shows a picture as a picture, or text where the model takes none', async () => {
    const input = { pages: 1, as: 'picture', query: null };
    expect((await shownAfter(input)).value).toContainEqual({
      type: 'image-data',
      data: expect.stringMatching(/^(iVBOR|\/9j\/)/),
      mediaType: expect.stringMatching(/^image/),
    });
    expect(await shownAfter(input, { pictures: false })).toEqual({
      type: 'text',
      value: expect.stringContaining('due in May'),
    });
  });

  it("answers a wrong input with the tool's own advice", async () => {
    expect(await shownAfter({ page: 9 })).toEqual({
      type: 'error-text',
      value: expect.stringContaining('The fields are'),
    });
  });
});

describe.each([
  ['a current', { pin: '2026-07-28' }],
  ['an older', 'legacy'],
] as const)('the MCP server, for %s client,', (_, mode) => {
  async function connect(folder, options?) {
    const engine = await engineOf(folder, options);
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    serveStdio(() => createMcpServer(engine), { transport: theirs });
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(ours);
    onTestFinished(() => client.close());
    return { client, call: (input?, more?) => client.callTool({ name: 'document_read', arguments: input }, more) };
  }

  it('offers one read-only tool, which lists, shows pictures and marks its errors', async () => {
    const { client, call } = await connect(folderOf({ 'flat/lease.pdf': lease }));
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'document_read', annotations: { readOnlyHint: true }, inputSchema: { properties: { query: {} } } },
    ]);
    expect(textOf(await call())).toContain('flat/lease.pdf');
    expect((await call({ pages: 2, as: 'image' })).content).toContainEqual(expect.objectContaining({ type: 'image' }));
    expect(textOf(await call({ pages: 2, as: 'pdf' }))).toContain('900 crowns');
    expect(await call({ pages: 9 })).toMatchObject({ isError: true });
  });

  it('reports progress while a call waits', async () => {
    const { parse, release } = held();
    const { call } = await connect(folderOf({ 'a.txt': 'Herons.' }), { with: { parse } });
    const reports: unknown[] = [];
    const onprogress = (report) => release(reports.push(report));
    expect(textOf(await call({ query: 'heron' }, { onprogress }))).toContain('Herons.');
    expect(reports[0]).toMatchObject({ progress: 1, message: 'Opened 0 of 1 file' });
  });
});
