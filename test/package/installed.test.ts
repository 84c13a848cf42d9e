import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startConverseEndpoint } from '../../local/bedrock/endpoint.ts';
import { offlineModel } from '../../local/offline/model.ts';
import lock from '../../package-lock.json' with { type: 'json' };
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { needingNewerNode } from '../support/node-versions.ts';
import { makeDocx } from '../support/office.ts';
import { makePdf, makeScannedPdf } from '../support/pdf.ts';
import { type Consumer, createConsumer } from './consumer.ts';

const FACT = 'The harbour crane was inspected in November.';
const QUESTION = 'When was the crane inspected?';

let consumer: Consumer;

beforeAll(async () => {
  consumer = await createConsumer();
  const save = (name: string, bytes: Uint8Array) => writeFileSync(join(consumer.folder, name), bytes);
  save('report.pdf', makePdf([...Array(6).fill('Cargo is weighed at the gate.'), FACT]));
  save('report.docx', makeDocx([FACT]));
  save('scan.pdf', await makeScannedPdf([FACT]));
});

afterAll(() => consumer?.remove());

async function serve(): Promise<string> {
  const { url, close } = await consumer.serve();
  onTestFinished(async () => void (await close()));
  return url;
}

describe('with nothing else installed', () => {
  test('CDK does not come along', () => {
    expect(existsSync(join(consumer.folder, 'node_modules/aws-cdk-lib'))).toBe(false);
  });

  test('all that came along accepts the oldest declared Node, and the AWS SDK is the one that was tested', () => {
    const { packages } = JSON.parse(readFileSync(join(consumer.folder, 'node_modules/.package-lock.json'), 'utf8'));
    expect(needingNewerNode(packages)).toEqual([]);
    const sdk = Object.keys(packages).filter((path) => /@(aws-sdk|smithy)\//.test(path));
    expect(sdk).not.toEqual([]);
    for (const path of sdk) {
      expect(packages[path].version, path).toBe(lock.packages[path.replace('node_modules/dogear/', '')].version);
    }
  });

  test.each([
    ['report.pdf', /November.*\(p\. 7\)/s],
    ['report.docx', /November/],
    ['scan.pdf', /November.*\(p\. 1\)/s],
  ])('dogear ask answers from %s', async (file, answer) => {
    expect(await consumer.npx(['dogear', 'ask', file, QUESTION])).toMatch(answer);
  });

  test('dogear ask ends its turn when its output is closed early', async () => {
    const ask = `npx --no -- dogear ask report.docx '${QUESTION}' --conversation piped --data piped`;
    await consumer.run('bash', ['-o', 'pipefail', '-c', `${ask} | true`]);
    expect(await consumer.run('bash', ['-c', ask])).toMatch(/November/);
  });

  test('dogear/documents reads a scan in a program given by --eval, which then ends by itself', async () => {
    const program = `
      const { openDocuments } = await import('dogear/documents');
      const documents = await openDocuments('scan.pdf', { cacheDir: 'cache', waitSeconds: 150 });
      console.log((await documents.read({ query: 'crane' })).content[0].text);`;
    expect(await consumer.run('node', ['--input-type=module', '--eval', program])).toMatch(/<hit .*November/);
  });

  test('dogear/documents loads neither an SDK nor the stack', async () => {
    const stdin = { contents: `export * from 'dogear/documents';`, resolveDir: consumer.folder };
    const options = { platform: 'node', bundle: true, format: 'esm', write: false, metafile: true } as const;
    const { metafile } = await build({ stdin, ...options });
    const unwanted = /node_modules\/(@aws-sdk|@smithy|@modelcontextprotocol|ai|hono|dynalite|level)\//;
    expect(Object.keys(metafile.inputs).filter((path) => unwanted.test(path))).toEqual([]);
  });

  test.each([{ pin: '2026-07-28' }, 'legacy'] as const)("the manual's MCP settings serve a %j client", async (mode) => {
    const manual = readFileSync(join(consumer.folder, 'node_modules/dogear/docs/agents.md'), 'utf8');
    const settings = /```json\n([^`]*)```/.exec(manual)![1].replace('/home/you/contracts', consumer.folder);
    const env = {
      PATH: `${join(consumer.folder, 'node_modules/.bin')}:${process.env.PATH}`,
      XDG_CACHE_HOME: join(consumer.folder, '.cache'),
    };
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ ...JSON.parse(settings).mcpServers.dogear, env, cwd: '/' }));
    onTestFinished(() => client.close());
    const call = { name: 'document_read', arguments: { upload_id: 'report.pdf', query: 'crane' } };
    expect((await client.callTool(call)).content[0].text).toMatch(/page="7".*November/);
  });

  test('dogear serve serves the page with its script', async () => {
    const url = await serve();
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1];
    expect(script).toBeDefined();
    expect((await fetch(new URL(script!, url))).headers.get('content-type')).toContain('javascript');
  });

  test.each([
    ['client', 'browser'],
    ['tool', 'browser'],
    ['rehydrate', 'node'],
  ] as const)('dogear/%s bundles for the %s, without CDK, the SDK or a parser', async (name, platform) => {
    const stdin = { contents: `export * from 'dogear/${name}';`, resolveDir: consumer.folder };
    const { metafile } = await build({ stdin, platform, bundle: true, format: 'esm', write: false, metafile: true });
    const heavy = Object.keys(metafile.inputs).filter(
      (path) =>
        !/^<stdin>|node_modules\/(dogear|zod|eventsource-parser)\//.test(path) || /dist\/lib|documents/.test(path),
    );
    expect(heavy).toEqual([]);
  });
});

describe('the examples', () => {
  // Dogear's own AWS SDK lies inside its package, so a program that calls Bedrock itself installs one.
  const sdk = ['@aws-sdk/client-bedrock-runtime', '@smithy/node-http-handler'] as const;
  beforeAll(() => consumer.addTools(...sdk, 'aws-cdk-lib', 'constructs', 'tsx', 'typescript', '@types/node'));

  test("type-check against the package's own types", async () => {
    const options = '--noEmit --strict --skipLibCheck --module nodenext --types node'.split(' ');
    const examples = readdirSync(join(consumer.folder, 'examples')).map((name) => `examples/${name}`);
    expect(await consumer.npx(['tsc', ...options, ...examples.filter((path) => path.endsWith('.ts'))])).toBe('');
  });

  test("the agent shows Anthropic's API a page as a picture, and prints its answer", async () => {
    const requests = [];
    const anthropic = createServer(async (request, response) => {
      const isFirst = requests.push(await json(request)) === 1;
      const read = { type: 'tool_use', id: 'read', name: 'document_read', input: { pages: '7', as: 'image' } };
      const content = [isFirst ? read : { type: 'text', text: 'In November.' }];
      const usage = { input_tokens: 1, output_tokens: 1 };
      response.end(JSON.stringify({ type: 'message', content, stop_reason: isFirst ? 'tool_use' : 'end_turn', usage }));
    });
    await once(anthropic.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void anthropic.close());

    const env = {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${anthropic.address().port}/v1`,
      ANTHROPIC_API_KEY: 'local',
      XDG_CACHE_HOME: join(consumer.folder, '.cache'),
    };
    expect(await consumer.npx(['tsx', 'examples/agent.ts', 'report.pdf', QUESTION], env)).toBe('In November.\n');
    expect(requests[1].messages.at(-1).content[0].content.map(({ type }) => type)).toContain('image');
  });

  test('the CDK app synthesizes three bundles that load, and whose parsers start', async () => {
    await consumer.npx(['tsx', 'examples/cdk-app.ts'], { CDK_OUTDIR: 'cdk.out' });
    const bundles = readdirSync(join(consumer.folder, 'cdk.out')).filter((name) => name.startsWith('asset.'));
    expect(bundles).toHaveLength(3);

    const probe = `
      globalThis.awslambda = { streamifyResponse: (handler) => handler };
      const { handler } = await import('./index.mjs');
      const child = (await import('node:child_process')).fork('child.mjs', ['1e9'], { execArgv: [], serialization: 'advanced' });
      const reply = async () => (await (await import('node:events')).once(child, 'message'))[0];
      await reply();
      child.send({ job: 'pictures', args: [(await import('node:fs')).readFileSync('../../report.pdf'), [7]] });
      console.log(typeof handler, (await reply()).value.length);
      process.exit();`;
    const env = { TABLE_NAME: 'table', BUCKET_NAME: 'bucket', JWT_ISSUER: 'https://127.0.0.1', JWT_AUDIENCE: 'chat' };
    for (const bundle of bundles) {
      const cwd = join(consumer.folder, 'cdk.out', bundle);
      expect(await consumer.run('node', ['--input-type=module', '--eval', probe], env, cwd)).toBe('function 1\n');
    }
  });

  test('the Converse loop reads the page, and cites it', async () => {
    const url = await serve();
    const { token } = await (await fetch(`${url}/local/token`, { method: 'POST', body: '{"user":"ada"}' })).json();
    const parsers = createParsers();
    const bedrock = await startConverseEndpoint({ respond: offlineModel('none'), parsers });
    onTestFinished(async () => void (await Promise.all([bedrock.close(), parsers.close()])));

    const env = { DOGEAR_URL: url, DOGEAR_TOKEN: token, AWS_ENDPOINT_URL_BEDROCK_RUNTIME: bedrock.url };
    const answer = await consumer.npx(['tsx', 'examples/converse-loop.ts', 'report.pdf', QUESTION], env);
    expect(answer).toMatch(/November.*#page=7/s);
  });
});
