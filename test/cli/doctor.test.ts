import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkAccount } from '../../cli/doctor/account.ts';
import { checkDeployment, type Target } from '../../cli/doctor/deployment.ts';
import { Report, type ReportOptions } from '../../cli/doctor/report.ts';
import { main } from '../../cli/main.ts';
import { embedBySpelling } from '../../local/bedrock/embeddings.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { listenOnLoopback } from '../../local/loopback.ts';
import { offlineModel } from '../../local/offline/model.ts';
import { startModel } from '../../local/stand-ins.ts';
import { parseSettings } from '../../shared/settings.ts';
import { localStacks } from '../local/stacks.ts';
import { withSight } from '../support/sight.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Each check that did not pass, with all that was said of it. */
async function findingsOf(run: (report: Report) => Promise<void>, options?: Partial<ReportOptions>) {
  const report = new Report({ print: () => {}, ...options });
  await run(report);
  const others = report.results.filter(({ status }) => status !== 'ok');
  return Object.fromEntries(others.map(({ name, status, detail, remedy }) => [name, `${status}: ${detail} ${remedy}`]));
}

const failed = (words: string) => expect.stringMatching(new RegExp(`^failed: .*${words}`));

async function command(...args: string[]) {
  const written: unknown[] = [];
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, 'write').mockImplementation((text) => written.push(text) > 0);
  }
  return { exitCode: await main(['doctor', ...args]), output: written.join('') };
}

describe('before a deployment', async () => {
  let error: Reply['error'];
  const bedrock = await startModel({
    respond: (_, id) => (error && id.includes('claude') ? { error } : { text: 'Hello.' }),
    embed: (...call) => (error?.name === 'ThrottlingException' ? { error } : embedBySpelling(...call)),
    parsers: { parse: () => Promise.reject(new Error('No PDF is sent.')) },
  });
  afterAll(bedrock.close);
  function useAccount(refusal?: Reply['error'], variables: Record<string, string | undefined> = {}) {
    error = refusal;
    const noFiles = { AWS_CONFIG_FILE: 'none', AWS_SHARED_CREDENTIALS_FILE: 'none' };
    for (const [name, value] of Object.entries({ ...noFiles, AWS_ENDPOINT_URL: bedrock.url, ...variables })) {
      vi.stubEnv(name, value);
    }
  }

  it("says what it will spend, and calls the models that the region's deployment would", async () => {
    useAccount(undefined, { AWS_REGION: 'eu-west-1' });
    expect(await command()).toEqual({
      exitCode: 0,
      output: expect.stringMatching(/less than \$0\.01.*ok +Chat model.*ok +Small model eu\..*ok +Embedding model/s),
    });
  });

  it("shows Bedrock's own message and the remedy, tries the other models, and exits with 1", async () => {
    useAccount({ name: 'AccessDeniedException', message: 'User ada lacks aws-marketplace:Subscribe' });
    expect(await command()).toEqual({
      exitCode: 1,
      output: expect.stringMatching(
        /FAILED +Chat model.*User ada lacks.*subscribe in AWS Marketplace.*ok +Small model/s,
      ),
    });
  });

  it.each([
    ['Region', 'Set AWS_REGION', { AWS_REGION: undefined, AWS_DEFAULT_REGION: undefined }],
    ['Credentials', 'Log in', { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined }],
    ['Settings', 'no profile in sa-east-1', { AWS_REGION: 'sa-east-1' }],
    ['Settings', 'JWT_AUDIENCE', { JWT_ISSUER: bedrock.url }],
    ["The issuer's keys", 'JWT_JWKS_URI', { JWT_ISSUER: bedrock.url, JWT_AUDIENCE: 'chat' }],
  ])('fails on %s, and says: %s', async (name, words, variables) => {
    useAccount(undefined, variables);
    expect(await findingsOf((report) => checkAccount(report, process.env))).toEqual({ [name]: failed(words) });
  });

  it("calls each of an application's models, and points a throttled one to its quota", async () => {
    useAccount({ name: 'ThrottlingException', message: 'Too many tokens' });
    const models = ['us.amazon.nova-pro-v1:0', 'us.anthropic.claude-sonnet-5'];
    expect(await findingsOf((report) => checkAccount(report, process.env, { models }))).toEqual({
      [`Chat model ${models[1]}`]: failed('Too many tokens.*Service Quotas'),
      'Embedding model amazon.titan-embed-text-v2:0': failed('Too many tokens.*Service Quotas'),
    });
  });
});

describe('against an address', async () => {
  const ORIGIN = 'https://app.example.com';
  const SMALL_MODEL = parseSettings({}).DOCUMENT_DIGEST_MODEL_ID;
  const healthy = withSight(offlineModel(SMALL_MODEL));
  let respond = healthy;
  afterEach(() => {
    respond = healthy;
  });
  const stack = await localStacks()({ model: (...call) => respond(...call), settings: { ALLOWED_ORIGINS: ORIGIN } });
  const token = await stack.tokenFor('ada');

  type Fault = (passOn: () => Promise<Response>) => Promise<Response> | Response;
  const answer = (status: number, body?: string, headers?: HeadersInit) => () =>
    new Response(body, { status, headers });

  /** Examines the stack through a gateway that has no page, and has these faults by request. */
  function examine(faults: Record<string, Fault>, target?: Partial<Target>, options?: Partial<ReportOptions>) {
    const all = Object.entries({ '/config.json': answer(404), ...faults });
    const gateway: typeof fetch = async (url, init) => {
      const fault = all.find(([pattern]) => new RegExp(pattern).test(`${init?.method ?? 'GET'} ${url}`))?.[1];
      return (fault ?? ((passOn) => passOn()))(() => fetch(url, init));
    };
    const given = { address: stack.url, token, origins: [ORIGIN], fetch: gateway, ...target };
    return findingsOf((report) => checkDeployment(report, given), options);
  }

  async function expectNothingLeft() {
    await stack.idle();
    expect((await stack.client.listConversations()).conversations).toEqual([]);
    expect(stack.objects.keys('')).toEqual([]);
  }

  it('passes every check of a healthy stack, and leaves nothing behind', async () => {
    expect(Object.keys(await examine({}))).toEqual(['Page']);
    await expectNothingLeft();
  });

  it('names each fault of a sick one', async () => {
    respond = (_, id) => {
      if (id === SMALL_MODEL) return { error: { name: 'AccessDeniedException', message: 'No.' } };
      return { text: 'I cannot tell.' };
    };
    const asText = async (response: Response) => new Response(await response.text(), response);
    const findings = await examine(
      {
        'POST .*/chat': async (passOn) => asText(await passOn()),
        '/ledger': async (passOn) =>
          answer(200, (await (await passOn()).text()).replace(/(cacheReadTokens":)\d+/g, '$10'))(),
        '/image': async (passOn) => asText(await passOn()),
        '/stop': answer(502),
        DELETE: answer(204),
      },
      { origins: ['https://other.example.com'] },
    );
    expect(findings).toMatchObject({
      Abstract: failed('upload-enrich'),
      'Cited answer': failed('I cannot tell'),
      Streaming: failed('all at once'),
      Cache: failed('read nothing'),
      'Picture for the model': failed('I cannot tell'),
      'Picture of a page': failed('binary media types'),
      'Response without a body': failed('502'),
      CORS: failed('other.example.com may not call the API or upload.*ALLOWED_ORIGINS'),
      Deletion: failed('still there.*doctor-'),
    });
    for (const { id } of (await stack.client.listConversations()).conversations)
      await stack.client.conversation(id).delete();
  });

  it('skips what needs an answer when the model is refused, and still cleans up', async () => {
    respond = () => ({ error: { name: 'AccessDeniedException', message: 'Role is not authorized to perform this' } });
    expect(await examine({ 'X-Amz-Signature': answer(403) })).toMatchObject({
      'Cited answer': failed('Allow the role'),
      Cache: expect.stringMatching(/^skipped/),
      Download: failed('403'),
    });
    await expectNothingLeft();
  });

  const pageThatMayCall = (sources: string, config = {}) => ({
    '/config.json': answer(200, JSON.stringify(config)),
    'GET [^ ]*\\d/$': answer(200, 'Page', { 'content-security-policy': `connect-src ${sources}` }),
  });
  let original: Promise<Response> | undefined;
  const neverDeleted: Fault = async (passOn) => {
    original ??= passOn();
    return (await original).clone();
  };

  it.each<[Record<string, unknown>, Record<string, Fault>]>([
    [
      { CORS: failed('Any origin'), Deletion: failed('still in the bucket') },
      { OPTIONS: answer(200, '', { 'access-control-allow-origin': '*' }), 'X-Amz-Signature': neverDeleted },
    ],
    [
      { Download: failed('changed'), Deletion: failed('502') },
      { 'X-Amz-Signature': answer(200, 'Other bytes'), DELETE: (passOn) => passOn().then(answer(502)) },
    ],
    [{ CORS: failed("page's policy") }, pageThatMayCall("'self'")],
    [
      { Page: failed('403'), API: failed('got 403') },
      { '/api/': answer(403), '/config.json': answer(403) },
    ],
  ])('finds the faults of storage and of the way to it (%#)', async (findings, faults) => {
    expect(await examine({ 'POST .*/chat': answer(502), '/image': answer(502), ...faults })).toMatchObject(findings);
  });

  it("finds that the page may not call the issuer's token endpoint", async () => {
    const issuer = await listenOnLoopback((_, response) =>
      response.end('{"token_endpoint":"https://tokens.invalid/a"}'),
    );
    onTestFinished(issuer.close);
    const findings = await examine(pageThatMayCall(issuer.url, { signIn: { issuer: issuer.url } }), { token: 'stale' });
    expect(findings['Sign-in']).toEqual(failed('Add https://tokens.invalid to SIGN_IN_ORIGINS'));
  });

  it.each([
    [undefined, 'openid email'],
    [['files'], 'openid files'],
  ])('tries the sign-in with the scopes that the page will ask for, given %j', async (scopes, asked) => {
    const issuer = await listenOnLoopback(({ url = '' }, response) => {
      const scope = new URL(url, issuer.url).searchParams.get('scope');
      if (scope) response.writeHead(302, { location: scope === asked ? '/?error=invalid_scope' : '/' });
      response.end(JSON.stringify({ authorization_endpoint: issuer.url, scopes_supported: ['openid', 'email'] }));
    });
    onTestFinished(issuer.close);
    const page = pageThatMayCall(issuer.url, { signIn: { issuer: issuer.url, scopes } });
    expect((await examine(page, { token: 'stale' }))['Sign-in']).toEqual(failed(`"${asked}".*SIGN_IN_SCOPES`));
  });

  it('cleans up after a refused upload, and after Ctrl+C', async () => {
    expect(await examine({ 'POST .*/dogear/?$': answer(403) })).toMatchObject({ Upload: failed('403') });
    const interruption = new AbortController();
    const interrupt = () => new Promise<never>(() => interruption.abort());
    const findings = await examine({ 'POST .*/dogear/?$': interrupt }, {}, { interrupted: interruption.signal });
    expect(Object.keys(findings)).toEqual(['Page', 'Upload']);
    await expectNothingLeft();
  });

  it('spends nothing with a bad token, and finds a page without a policy', async () => {
    const page = { '/config.json': answer(200, '{}'), 'GET [^ ]*\\d/$': answer(200, 'Page') };
    expect(await examine(page, { token: 'stale' })).toEqual({
      Page: failed('no content security policy'),
      API: failed('refuses the token'),
    });
  });

  it('gives up on a request that hangs', async () => {
    const findings = await examine({ '/api/': () => new Promise(() => {}) }, {}, { timeoutMs: 20 });
    expect(findings.API).toEqual(failed('No answer'));
  });

  it('asks for a token, and sends none without HTTPS', async () => {
    expect(await command(stack.url)).toEqual({ exitCode: 2, output: expect.stringContaining('DOGEAR_TOKEN') });
    expect(await command('http://chat.invalid')).toEqual({ exitCode: 2, output: expect.stringContaining('https://') });
  });
});
