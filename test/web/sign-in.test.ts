import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { checkPage } from '../../cli/doctor/page.ts';
import { Report } from '../../cli/doctor/report.ts';
import { createClient } from '../../client/index.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { offlineModel } from '../../local/offline/model.ts';
import { startLocalStack } from '../../local/stack.ts';
import { parseSettings } from '../../shared/settings.ts';
import { makePdf } from '../support/pdf.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test, watchForFaults } from './support/fixtures.ts';
import { API_AUDIENCE, CLIENT_ID, startOidcServer } from './support/oidc-server.ts';
import { expectCount, expectText, expectValue, fileOf, visitorOf } from './support/visitor.ts';

const SMALL_MODEL = parseSettings({}).DOCUMENT_DIGEST_MODEL_ID;
const offline = offlineModel(SMALL_MODEL);
const script: (Reply | Promise<Reply>)[] = [];

async function startCompany(settings: Record<string, string>) {
  const issuer = await startOidcServer();
  const dataDir = await mkdtemp(join(tmpdir(), 'dogear-sign-in-'));
  const stack = await startLocalStack({
    dataDir,
    model: (request, id) => (id !== SMALL_MODEL && script.shift()) || offline(request, id),
    settings: { JWT_ISSUER: issuer.url, JWT_GROUPS_CLAIM: 'groups', ...settings },
  });
  issuer.admit(stack.url);
  async function close() {
    await Promise.all([stack.close(), issuer.close()]);
    await rm(dataDir, { recursive: true });
  }
  return { issuer, stack, close };
}

const { issuer, stack, close } = await startCompany({ JWT_AUDIENCE: CLIENT_ID });
afterAll(close);

async function newTab(browser: Browser): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1400, height: 800 } });
  const faults = await watchForFaults(context);
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

async function logIn(page: Page, user: string) {
  await page.getByRole('textbox', { name: 'User' }).fill(user);
  await page.getByRole('button', { name: 'Log in' }).click();
  return visitorOf(page);
}

async function signIn(browser: Browser, user: string, url = stack.url) {
  const page = await newTab(browser);
  await page.goto(url);
  const visitor = await logIn(page, user);
  await visitor.box.waitFor();
  return visitor;
}

const storageOf = (page: Page): Promise<string> => page.evaluate('JSON.stringify([localStorage, sessionStorage])');

const tokensOf = async (page: Page) =>
  JSON.parse(await page.evaluate(`localStorage.getItem('oidc.user:${issuer.url}:${CLIENT_ID}')`));

/** Only the browser's clock moves, so a token that is due for renewal is still good on the server. */
const letTokenAge = (page: Page) => page.context().clock.setSystemTime(Date.now() + 3_600_000);

const postToIssuer = (path: string, fields: Record<string, string>) =>
  fetch(issuer.url + path, { method: 'POST', body: new URLSearchParams({ client_id: CLIENT_ID, ...fields }) });

test('a colleague signs in and gets a cited answer, which another cannot open', async ({ browser }) => {
  const ada = await signIn(browser, 'ada');
  await expectText(ada.sidebar).toContain('Ada');
  await ada.attach(fileOf('lease.pdf', makePdf(['The rent is due in May.', 'The deposit is 900 crowns.'])));
  await expectText(await ada.ask('How large is the deposit?')).toMatch(/900 crowns.*p\. 2/s);
  await expectAccessible(ada.page);

  const page = await newTab(browser);
  await page.goto(ada.page.url());
  const ben = await logIn(page, 'ben');
  await expectText(ben.sidebar).toMatch(/will be listed here.*Ben/s);
  expect(page.url()).toBe(ada.page.url());
  expect(await page.content()).not.toContain('deposit');
});

test("a library that is shared with a group reaches the issuer's members of it, and nobody else", async ({
  browser,
}) => {
  const clientOf = async (user: string) => {
    const { page } = await signIn(browser, user);
    return createClient({ baseUrl: stack.url, token: (await tokensOf(page)).id_token });
  };
  await (await clientOf('ada')).createLibrary({ name: 'Contracts', readers: ['legal'] });
  expect(await (await clientOf('ben')).listLibraries()).toMatchObject([{ name: 'Contracts', role: 'reader' }]);
  expect(await (await clientOf('cleo')).listLibraries()).toEqual([]);
});

test('the stack issues no tokens of its own', async () => {
  const response = await fetch(`${stack.url}/local/token`, { method: 'POST', body: '{"user":"ada"}' });
  expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('JWT_ISSUER')]);
});

test('two tabs renew a token once, during a reply and with a draft in the box', async ({ browser }) => {
  const ada = await signIn(browser, 'ada');
  await ada.ask('Hello.');
  const other = visitorOf(await ada.secondTab());
  await other.replies.waitFor();
  let resolve!: (reply: Reply) => void;
  script.push(new Promise((settle) => (resolve = settle)));
  await ada.send('Take your time.');
  await ada.button('Stop').waitFor();
  await ada.box.fill('A draft');
  const before = await tokensOf(ada.page);

  issuer.grants.length = 0;
  // Both tabs queue behind this lock, so that the second gets its turn the moment the first has renewed.
  await ada.page.evaluate(
    "void navigator.locks.request('dogear.tokens', () => new Promise((r) => setTimeout(r, 300)))",
  );
  await letTokenAge(ada.page);
  await Promise.all([ada.page, other.page].map((page) => page.evaluate("dispatchEvent(new Event('focus'))")));
  await expect.poll(async () => (await tokensOf(ada.page)).id_token).not.toBe(before.id_token);
  resolve({ text: 'Here at last.' });

  await expectText(ada.replies.last()).toContain('Here at last.');
  await expectValue(ada.box).toBe('A draft');
  await other.page.reload();
  await expectText(await other.ask('And in this tab?')).not.toBe('');
  expect(issuer.grants).toEqual(['refresh_token']);
});

test('an issuer that is out of reach for a moment ends no sign-in', async ({ browser }) => {
  const ada = await signIn(browser, 'ada');
  await ada.page.route(`${issuer.url}/token`, (route) => route.abort());
  await letTokenAge(ada.page);
  await ada.send('Anyone there?');
  await expectText(ada.alert).toContain('The sign-in service cannot be reached');
  await expectValue(ada.box).toBe('Anyone there?');

  await ada.page.unroute(`${issuer.url}/token`);
  await ada.ask('Anyone there?');
});

test.for([
  ['ada', 'Unsent words'],
  ['ben', ''],
])("when ada's sign-in has ended and %s signs in, the box holds %j", async ([user, draft], { browser }) => {
  const ada = await signIn(browser, 'ada');
  await postToIssuer('/token/revocation', { token: (await tokensOf(ada.page)).refresh_token });
  await ada.page.context().clearCookies();
  await letTokenAge(ada.page);
  await ada.send('Unsent words');
  await expectValue(ada.box).toBe('Unsent words');
  await ada.button('Sign in again').click();

  const next = await logIn(ada.page, user!);
  await expectValue(next.box).toBe(draft);
  expect((await storageOf(next.page)).includes('Unsent')).toBe(user === 'ada');
});

test('signing out leaves nothing in any tab, and ends the sign-in at the issuer', async ({ browser }) => {
  const ada = await signIn(browser, 'ada');
  await ada.ask('A private question');
  await ada.box.fill('A private draft');
  const other = visitorOf(await ada.secondTab());
  await other.box.fill('Another private draft');
  const { refresh_token } = await tokensOf(ada.page);

  await ada.button('Sign out').click();
  await ada.button('Leave').click();
  for (const { page, button } of [ada, other]) {
    await button('Sign in').waitFor();
    expect(await storageOf(page)).toBe('[{"dogear.signed-out":"yes"},{}]');
  }
  await expectAccessible(ada.page);
  const renewal = await postToIssuer('/token', { grant_type: 'refresh_token', refresh_token });
  expect(await renewal.json()).toMatchObject({ error: 'invalid_grant' });

  await other.button('Sign in').click();
  const cleo = await logIn(other.page, 'cleo');
  await expectValue(cleo.box).toBe('');
  await expectText(cleo.sidebar).toContain('Cleo');
  expect(await cleo.page.content()).not.toContain('private');
});

test('an issuer that cannot be signed out of still asks the next person who they are', async ({ browser }) => {
  const page = await newTab(browser);
  await page.route('**/openid-configuration', async (route) => {
    const response = await route.fetch();
    const { end_session_endpoint: _, ...json } = await response.json();
    await route.fulfill({ response, json });
  });
  await page.goto(stack.url);
  const ada = await logIn(page, 'ada');
  await ada.button('Sign out').click();
  await ada.button('Sign in').click();
  await expectCount(ada.button('Log in')).toBe(1);
});

test("signing out of Cognito goes to its login's own address for that", async ({ browser }) => {
  const page = await newTab(browser);
  const signIn = { issuer: `${issuer.url}/cognito-idp.test`, clientId: CLIENT_ID, token: 'id_token' };
  const json = await (await fetch(`${issuer.url}/.well-known/openid-configuration`)).json();
  await page.route('**/config.json', (route) => route.fulfill({ json: { isLocal: false, signIn } }));
  await page.route('**/openid-configuration', (route) => route.fulfill({ json }));
  await page.goto(stack.url);
  await (await logIn(page, 'ada')).button('Sign out').click();
  const query = new URLSearchParams({ client_id: CLIENT_ID, logout_uri: `${stack.url}/` });
  await expect.poll(() => page.url()).toBe(`${issuer.url}/logout?${query}`);
});

test('a token that the API refuses is explained, and leads to no loop of sign-ins', async ({ browser }) => {
  const company = await startCompany({ JWT_AUDIENCE: 'another-api', SIGN_IN_CLIENT_ID: CLIENT_ID });
  onTestFinished(company.close);
  const ada = await signIn(browser, 'ada', company.stack.url);
  await expectText(ada.alert).toContain('does not accept your sign-in');
  expect(company.issuer.grants).toEqual(['authorization_code']);
});

test('a refused sign-in says so, and can be tried again', async ({ browser }) => {
  const page = await newTab(browser);
  await page.goto(stack.url);
  const visitor = await logIn(page, '');
  await expectText(visitor.alert).toContain('access_denied');
  await visitor.button('Try again').click();
  await (await logIn(page, 'ada')).box.waitFor();
});

test("where the API has an audience of its own, the page sends the issuer's access token", async ({ browser }) => {
  const company = await startCompany({
    JWT_AUDIENCE: API_AUDIENCE,
    SIGN_IN_CLIENT_ID: CLIENT_ID,
    SIGN_IN_SCOPES: 'profile chat',
  });
  onTestFinished(company.close);
  const ada = await signIn(browser, 'ada', company.stack.url);
  await letTokenAge(ada.page);
  await ada.ask('Hello.');
  expect(company.issuer.grants).toEqual(['authorization_code', 'refresh_token']);
});

test('a deployed page has no Metrics, and calls no local route', async ({ browser }) => {
  const page = await newTab(browser);
  const paths: string[] = [];
  page.on('request', (request) => paths.push(new URL(request.url()).pathname));
  const config = await (await fetch(`${stack.url}/config.json`)).json();
  await page.route('**/config.json', (route) => route.fulfill({ json: { ...config, isLocal: false } }));
  await page.goto(`${stack.url}/#/metrics/`);
  const ada = await logIn(page, 'ada');
  await ada.ask('Hello.');
  await expectCount(page.getByText('Metrics')).toBe(0);
  expect(paths.filter((path) => /local|metrics/.test(path))).toEqual([]);
});

test('the doctor finds that the issuer knows the page under one address, and not under another', async () => {
  const report = new Report({ print: () => {} });
  for (const address of [stack.url, stack.url.replace('127.0.0.1', 'localhost')])
    await checkPage(report, fetch, address);
  expect(report.results.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'failed']);
  expect(report.results[3]?.remedy).toMatch(/register http:\/\/localhost:\d+\/ as a redirect URI/);
});
