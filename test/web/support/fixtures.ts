import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { test as base, expect } from 'vitest';
import { type Client, createClient } from '../../../client/index.ts';
import type { Reply, Respond } from '../../../local/bedrock/reply.ts';
import { offlineModel } from '../../../local/offline/model.ts';
import { type LocalStack, type StackOptions, startLocalStack } from '../../../local/stack.ts';
import { createParsers } from '../../../shared/documents/pool/parsers.ts';
import { parseSettings } from '../../../shared/settings.ts';
import { launchChromium } from './browser.ts';
import { type Visitor, visitorOf } from './visitor.ts';

const SMALL_MODEL = parseSettings({}).DOCUMENT_DIGEST_MODEL_ID;
const offline = offlineModel(SMALL_MODEL);

/** The chat model's next replies. When there are none, the offline model answers. */
export const script: (Reply | Promise<Reply>)[] = [];

interface Server {
  stack: LocalStack;
  /** Stops the stack as a crash would, and starts it again on the same port and data. */
  restart(meanwhile?: () => Promise<unknown>, options?: Partial<StackOptions>): Promise<void>;
}

interface Fixtures {
  browser: Browser;
  server: Server;
  client: Client;
  user: string;
  device: BrowserContextOptions;
  /** Where a file sets these, the stack is restarted with them before each page opens. */
  stackOptions: Partial<StackOptions> | null;
  visitor: Visitor;
}

/** Collects each time that a page throws, breaks its security policy or leaves loopback. */
export async function watchForFaults(context: BrowserContext): Promise<string[]> {
  const faults: string[] = [];
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', ({ blockedURI }) => reportError(new Error(`Blocked: ${blockedURI}`))),
  );
  context.on('weberror', (fault) => faults.push(fault.error().message));
  context.on(
    'request',
    (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
  );
  return faults;
}

export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const [dataDir, parsers] = [await mkdtemp(join(tmpdir(), 'dogear-web-')), createParsers()];
      const model: Respond = (request, id) => (id !== SMALL_MODEL && script.shift()) || offline(request, id);
      const server: Server = {
        stack: await startLocalStack({ dataDir, parsers, model }),
        async restart(meanwhile, options) {
          const port = Number(new URL(server.stack.url).port);
          await server.stack.close();
          try {
            await meanwhile?.();
          } finally {
            server.stack = await startLocalStack({ dataDir, parsers, model, port, ...options });
          }
        },
      };
      parsers.warm();
      await use(server);
      await server.stack.close();
      await parsers.close();
      await rm(dataDir, { recursive: true });
    },
    { scope: 'worker' },
  ],
  /** The user's own way to the API, past the page. */
  client: ({ server, user }, use) =>
    use(createClient({ baseUrl: server.stack.url, token: () => server.stack.tokenFor(user) })),
  user: ({ task }, use) => use(`${task.id}-${randomUUID()}`),
  device: { viewport: { width: 1400, height: 800 } },
  stackOptions: null,

  /** A new user on the page. Any fault of the page fails the test. */
  async visitor({ browser, server, user, device, stackOptions }, use) {
    if (stackOptions) await server.restart(undefined, stackOptions);
    const context = await browser.newContext({ ...device, permissions: ['clipboard-read', 'clipboard-write'] });
    const faults = await watchForFaults(context);
    await context.route('**/local/token', (route) => route.continue({ postData: { user } }));
    const page = await context.newPage();
    await page.goto(server.stack.url);

    await use(visitorOf(page));
    await context.close();
    script.length = 0;
    if (stackOptions) await server.restart();
    expect(faults).toEqual([]);
  },
});

export const SLOW_REPLY = { text: `${'word '.repeat(3000)}the end`, deltaLength: 5, deltaMs: 20 };
