import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { test as base, expect } from 'vitest';
import type { Reply } from '../../../local/bedrock/reply.ts';
import { offlineModel } from '../../../local/offline/model.ts';
import { type LocalStack, startLocalStack } from '../../../local/stack.ts';
import { createParsers } from '../../../shared/documents/pool/parsers.ts';
import { parseSettings } from '../../../shared/settings.ts';
import { launchChromium } from './browser.ts';
import { type Visitor, visitorOf } from './visitor.ts';

const SMALL_MODEL = parseSettings({}).DOCUMENT_DIGEST_MODEL_ID;
const offline = offlineModel(SMALL_MODEL);

/** The chat model's next replies. When there are none, the offline model answers. */
export const script: (Reply | Promise<Reply>)[] = [];

interface Fixtures {
  browser: Browser;
  stack: LocalStack;
  user: string;
  device: BrowserContextOptions;
  visitor: Visitor;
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
  stack: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const [dataDir, parsers] = [await mkdtemp(join(tmpdir(), 'dogear-web-')), createParsers()];
      const stack = await startLocalStack({
        dataDir,
        parsers,
        model: (request, modelId) => (modelId !== SMALL_MODEL && script.shift()) || offline(request, modelId),
      });
      parsers.warm();
      await use(stack);
      await stack.close();
      await parsers.close();
      await rm(dataDir, { recursive: true });
    },
    { scope: 'worker' },
  ],
  user: ({ task }, use) => use(`${task.id}-${randomUUID()}`),
  device: { viewport: { width: 1400, height: 800 } },

  /** A new user on the page. Any test fails if the page throws, breaks its security policy or leaves loopback. */
  async visitor({ browser, stack, user, device }, use) {
    const context = await browser.newContext({ ...device, permissions: ['clipboard-read', 'clipboard-write'] });
    const faults: string[] = [];
    await context.route('**/local/token', (route) => route.continue({ postData: { user } }));
    await context.addInitScript(() =>
      addEventListener('securitypolicyviolation', ({ blockedURI }) => reportError(new Error(`Blocked: ${blockedURI}`))),
    );
    const page = await context.newPage();
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on(
      'request',
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(stack.url);

    await use(visitorOf(page));
    await context.close();
    script.length = 0;
    expect(faults).toEqual([]);
  },
});
