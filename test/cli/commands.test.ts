import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { main } from '../../cli/main.ts';
import { harmless } from '../../cli/terminal.ts';
import { createClient } from '../../client/index.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { announceServer } from '../../local/data-folder.ts';
import { offlineModel } from '../../local/offline/model.ts';
import * as pool from '../../shared/documents/pool/parsers.ts';
import { LIMITS } from '../../shared/limits.ts';
import { parseSettings } from '../../shared/settings.ts';
import { sharedParsers } from '../local/documents/folder.ts';
import { localStacks } from '../local/stacks.ts';
import { scratchFolders } from '../local/support.ts';
import { makePdf } from '../support/pdf.ts';

const scratch = scratchFolders();
const offline = offlineModel(parseSettings({}).DOCUMENT_DIGEST_MODEL_ID);
let scripted: Reply | undefined;
const start = localStacks();
const server = await start({ model: (request, modelId) => scripted ?? offline(request, modelId) });
announceServer(server.dataDir, server.url);
afterEach(() => {
  scripted = undefined;
  vi.unstubAllEnvs();
});

function fileOf(name: string, content: string | Buffer): string {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}
const lease = fileOf('lease.pdf', makePdf(['The rent is due in May.', 'The deposit is 900 crowns.']));
const note = fileOf('note.md', '# Keys\n\nThe keys are with the neighbour.');

const shared = sharedParsers();
afterAll(shared.close);

async function run(args: string[]) {
  vi.spyOn(pool, 'createParsers').mockReturnValue(shared.parsers);
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const code = await main(args);
  const [out, err] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(''));
  vi.restoreAllMocks();
  return { code, out: out!, err: err! };
}
/** A command while a server holds its data folder. */
const dogear = (...args: string[]) => run([...args, '--data', server.dataDir]);

const client = createClient({ baseUrl: server.url, token: await server.tokenFor('cli') });
const uploadsOf = (id: string) => client.conversation(id).listUploads();

describe('ask', () => {
  it('needs no server, and leaves a ledger for the next command', async () => {
    const data = ['--data', scratch()];
    const asked = await run(['ask', note, 'Who has the keys?', ...data]);
    expect(asked).toMatchObject({ code: 0, out: expect.stringMatching(/with the neighbour\.\n>\n> \(part 1\)/) });
    expect((await run(['ledger', ...data])).out).toMatch(/turn +calls +uncached.*\n +1 +1 +\d.*\$0\.00/);
  });

  it('continues a conversation, and names the file that it cites', async () => {
    await dogear('ask', lease, note, 'Who has the keys?', '--conversation', 'flat');
    const { out } = await dogear('ask', 'And the deposit?', '--conversation', 'flat', '--json');
    expect(JSON.parse(out)).toEqual({
      conversation: 'flat',
      answer: expect.stringContaining('(lease.pdf, p. 2)'),
      citations: [{ file: 'lease.pdf', page: 2 }],
    });
    expect(JSON.parse((await dogear('ledger', '--json')).out)).toMatchObject({ totals: { turns: 2 } });
  });

  it('rewrites a citation that arrives a character at a time', async () => {
    scripted = { text: 'In May [p. 1](upload:u1#page=1).', deltaLength: 1 };
    expect((await dogear('ask', note, 'When?')).out).toBe('In May (p. 1).\n');
  });

  it('uploads a file once, however often it is named, and lists only citations of pages that exist', async () => {
    const ask = async () => JSON.parse((await dogear('ask', lease, 'When?', '--conversation', 'again', '--json')).out);
    await ask();
    const [{ uploadId }] = await uploadsOf('again');
    scripted = { text: [9, 1].map((page) => `[p. ${page}](upload:${uploadId}#page=${page})`).join(' ') };
    expect(await ask()).toMatchObject({ answer: '(p. 9) (p. 1)', citations: [{ file: 'lease.pdf', page: 1 }] });
    expect(await uploadsOf('again')).toHaveLength(1);
  });

  it('says when the model cut its reply short', async () => {
    scripted = { text: 'It is due in', stopReason: 'max_tokens' };
    const result = await dogear('ask', note, 'When?');
    expect(result).toEqual({ code: 0, out: 'It is due in\n', err: "The reply was cut at the model's limit.\n" });
  });

  it('says when the reply has stopped at a tool call that needs approval', async () => {
    const close = { inputSchema: z.object({}), needsApproval: true, execute: () => 'Closed.' };
    const model = () => ({ text: 'I will close it.', toolCalls: [{ name: 'close', input: {} }] });
    const { dataDir, url } = await start({ model, application: { tools: { close } } });
    announceServer(dataDir, url);
    const result = await run(['ask', 'Close it', '--conversation', 'desk', '--data', dataDir]);
    expect(result).toMatchObject({ out: 'I will close it.\n', err: expect.stringContaining('needs approval') });
  });

  it('stops its turn at Ctrl+C, so that the conversation takes the next question', async () => {
    const called = server.calls.length;
    scripted = { text: 'On and on. '.repeat(1000), deltaMs: 50 };
    const asking = dogear('ask', note, 'Go on', '--conversation', 'long');
    await expect
      .poll(() => server.calls.slice(called).some(({ request }) => request.toolConfig), { timeout: 30_000 })
      .toBe(true);
    process.emit('SIGINT');
    expect(await asking).toMatchObject({ code: 130, err: 'dogear: The reply was stopped.\n' });
    scripted = { text: 'Done.' };
    expect((await dogear('ask', 'Enough', '--conversation', 'long')).out).toBe('Done.\n');
  });
});

describe('ledger', () => {
  it('is that of the latest question, whatever files came after it', async () => {
    await dogear('ask', note, 'Who has the keys?', '--conversation', 'file-review');
    await dogear('ask', fileOf('torn.pdf', '%PDF-1.7 and no more'), 'Why?');
    await dogear('read', note);
    expect(JSON.parse((await dogear('ledger', '--json')).out).conversation).toBe('file-review');
  });
});

describe('digest and read', () => {
  it('parse a file once, and again when it has changed', async () => {
    const path = fileOf('draft.md', '# First\n\nText.');
    const digestOf = async () => JSON.parse((await dogear('digest', path, '--json')).out);
    const first = await digestOf();
    expect(first.digest).toMatchObject({ abstract: expect.any(String), sections: [{ title: 'First' }] });
    expect((await digestOf()).uploadId).toBe(first.uploadId);
    writeFileSync(path, '# Second\n\nText.');
    expect((await dogear('digest', path)).out).toContain('>Second</section>');
  });

  it('need no stack, and share one parse', async () => {
    const data = scratch();
    expect(JSON.parse((await run(['digest', note, '--json', '--data', data])).out)).toMatchObject({
      filename: 'note.md',
      status: 'ready',
      sha256: expect.stringMatching(/^[\da-f]{64}$/),
      pages: 1,
      digest: { abstract: expect.stringContaining('neighbour'), sections: [{ title: 'Keys' }] },
    });
    expect((await run(['read', note, '--pages', '1', '--data', data])).out).toContain('with the neighbour');
    expect(readdirSync(data, { recursive: true })).toEqual(['parsed', expect.stringMatching(/^parsed./)]);
  });

  it('read a text in the encoding that is named, as ask does', async () => {
    const [path, data] = [fileOf('city.txt', Buffer.from('The city is \xa3\xf3d\x9f.', 'latin1')), scratch()];
    const read = (encoding) => run(['read', path, '--pages', '1', '--encoding', encoding, '--data', data]);
    expect((await read('windows-1252')).out).toContain('£ódŸ');
    expect((await read('windows-1250')).out).toContain('Łódź');
    expect(await read('klingon')).toMatchObject({ code: 2, err: expect.stringContaining('not a known encoding') });
    expect((await run(['ask', path, 'Which city?', '--encoding', 'windows-1251', '--data', data])).out).toContain(
      'Јуdџ',
    );
  });

  it("run the manual's examples", async () => {
    const paths = {
      'report.pdf': fileOf('report.pdf', makePdf(Array(14).fill('A page.'))),
      'sales.csv': fileOf('sales.csv', 'Region,Amount\nNorth,2\nNorth,3\n'),
      pages: scratch(),
    };
    const printed: string[] = [];
    for (const line of readFileSync('docs/cli.md', 'utf8').match(/(?<=^dogear )read .*/gm)!) {
      printed.push(
        (await dogear(...line.match(/'.*'|\S+/g)!.map((word) => paths[word] ?? word.replaceAll("'", '')))).out,
      );
    }
    expect(readdirSync(paths.pages)).not.toEqual([]);
    expect(printed).toEqual([expect.stringContaining('Picture of page 14'), expect.stringContaining('| North | 5 |')]);
  });

  it("take the tool's options, and save its pictures", async () => {
    expect((await dogear('read', lease, '--pattern', '\\d+ crowns')).out).toMatch(/<hit [^>]*page="2"/);
    const other = fileOf('note.md', '# Keys\n\nThe keys are with the porter.');
    expect((await dogear('read', note, '--compare-with', other)).out).toMatch(/neighbour.*porter/s);
    const folder = scratch();
    const { out } = await dogear('read', lease, '--pages', '2', '--as', 'pdf', '--out', folder);
    const saved = join(folder, readdirSync(folder)[0]!);
    expect([out, readFileSync(saved, 'latin1').slice(0, 4)]).toEqual([expect.stringContaining(saved), '%PDF']);
  });
});

describe('a failure is one line and an exit code:', () => {
  it.each([
    [2, "unknown option '--nope'", ['digest', note, '--nope']],
    [2, 'Name files, then a question', ['ask', note, lease]],
    [2, 'runs with --model offline', ['ask', note, 'Why?', '--model', 'bedrock']],
    [3, 'missing.pdf: No such file', ['digest', 'missing.pdf']],
    [3, 'at most 20 files', ['ask', ...Array(21).fill('missing.pdf'), 'Why?']],
    [3, 'empty.txt: ', ['digest', fileOf('empty.txt', '')]],
    [3, 'empty.txt: The file is empty', ['read', fileOf('empty.txt', '')]],
    [3, 'missing: No such file', ['mcp', 'missing']],
    [2, 'Expected pages', ['read', lease, '--pages', 'ii']],
    [4, 'only 2 pages', ['read', lease, '--pages', '9']],
  ])('%i for "%s"', async (code, words, args) => {
    const result = await dogear(...args);
    expect(result).toEqual({ code, out: '', err: expect.stringMatching(/^dogear: .*\n$/) });
    expect(result.err).toContain(words);
  });

  it('5 for a model that fails, with its code in JSON', async () => {
    scripted = { text: 'Half', cut: true };
    const { code, out } = await dogear('ask', note, 'Why?', '--json');
    expect([code, JSON.parse(out).error.code]).toEqual([5, 'model_failed']);
  });

  it('2 for a bad setting', async () => {
    vi.stubEnv('DOCUMENT_OFFLOAD', 'sometimes');
    const result = await run(['serve', '--port', '0', '--data', scratch()]);
    expect(result).toMatchObject({ code: 2, err: expect.stringMatching(/^dogear: DOCUMENT_OFFLOAD: .*\n$/) });
  });
});

describe('control characters', () => {
  it('in a reply or a file name never reach the terminal', async () => {
    scripted = { text: '\x1b]0;title\x07\x9b2J\rok' };
    expect((await dogear('ask', note, 'Why?')).out).toBe('\\u001b]0;title\\u0007\\u009b2J\\u000dok\n');
    expect((await dogear('digest', '\x1b[2J.pdf')).err).toBe('dogear: \\u001b[2J.pdf: No such file.\n');
  });

  it('are escaped in JSON without changing its value', () => {
    const property = fc.property(fc.string({ unit: fc.constantFrom(...'a\\"\r\n\x1b\x7f\x9b\u202e') }), (text) => {
      const printed = harmless(JSON.stringify(text));
      expect([printed, JSON.parse(printed)]).toEqual([expect.stringMatching(/^[ -~]*$/), text]);
    });
    fc.assert(property);
  });
});

describe('library', () => {
  it('adds a folder once, goes on past a bad file, replaces only when told to, and is asked by name', async () => {
    const folder = scratch();
    mkdirSync(join(folder, 'travel'));
    const write = (name, text) => writeFileSync(join(folder, name), text);
    write('travel/rates.txt', 'The mileage rate is 30 cents.');
    write('keys.txt', 'The keys are at the gate.');
    write('empty.txt', '');
    const add = (...more) => dogear('library', 'add', 'Staff', folder, ...more);
    const first = await add('--readers', 'harbour, office');
    expect(first).toMatchObject({ code: 3, out: expect.stringMatching(/added +travel\/rates\.txt/) });
    expect(first.out).toMatch(/refused +empty\.txt: ./);
    expect(await client.listLibraries()).toMatchObject([{ name: 'Staff', readers: ['harbour', 'office'], files: 2 }]);

    write('travel/rates.txt', 'The mileage rate is 35 cents.');
    write('empty.txt', 'Now it has words.');
    expect((await add()).out).toMatch(/refused +travel\/rates\.txt: .*--replace/);
    const limit = vi.spyOn(LIMITS, 'pagesPerLibrary', 'get').mockReturnValue(2 as any);
    expect((await add('--replace').finally(() => limit.mockRestore())).out).toMatch(/rates\.txt: .*library delete/);
    expect(await add('--replace')).toMatchObject({
      code: 0,
      out: expect.stringMatching(/unchanged +keys.*replaced +travel/s),
    });
    const { out } = await dogear('ask', '--library', 'Staff', 'What is the mileage rate?');
    expect(out).toMatch(/35 cents.*\(travel\/rates\.txt, part 1\)/s);

    vi.stubEnv('DOGEAR_TOKEN', await server.tokenFor('colleague', ['office']));
    expect((await run(['library', 'list', '--url', server.url])).out).toMatch(/reader +3 files +Staff/);
    await dogear('library', 'delete', 'Staff', 'keys.txt');
    expect((await dogear('library', 'list', 'Staff')).out).toMatch(/^(?!.*keys).*rates/s);
    expect((await dogear('library', 'delete', 'Staff')).code).toBe(2);
    await dogear('library', 'delete', 'Staff', '--all');
    expect((await dogear('ask', '--library', 'Staff', 'Well?')).code).toBe(2);
  });
});

describe('admin', () => {
  it("shows a user's spend, exports their data, and deletes it only when told twice", async () => {
    const [data, out] = [scratch(), scratch()];
    const admin = (...args) => run(['admin', ...args, '--data', data]);
    await run(['ask', note, 'Who has the keys?', '--data', data]);
    expect(Number(/\$(\S+) .* MB +cli\n/.exec((await admin('spend', 'cli')).out)[1])).toBeGreaterThan(0);
    expect(await admin('delete', 'cli')).toMatchObject({ code: 2, err: expect.stringContaining('--yes') });
    const path = (await admin('export', 'cli', '--out', out)).out.trim();
    expect(Object.keys(unzipSync(readFileSync(path))).join()).toContain('note.md');
    expect((await admin('delete', 'cli', '--yes')).out).toBe('Deleted.\n');
    expect((await admin('export', 'cli')).err).toContain('Nothing is stored');
  });
});
