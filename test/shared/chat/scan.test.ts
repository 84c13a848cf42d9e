import { expect, it, vi } from 'vitest';
import { ScanModel } from '../../../shared/billing/scan-model.ts';
import { startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { prose } from '../../support/prose.ts';

const SCAN = { scan: 'every penalty' };

it('a scan is billed and in the ledger, whether a turn or a program asks for it', async () => {
  const { product, chat } = await startProduct();
  const lease = await chat.upload('lease.txt', prose(5000));
  product.small = () => ({ text: 'p. 2: a penalty of 40 crowns' });
  product.readNext(SCAN);
  expect(promptText((await chat.say('List them.', [lease])).last)).toContain('a penalty of 40 crowns');
  const before = await chat.call('GET', '/ledger');
  const [scan, ...others] = before.turns[0].calls.filter(({ purpose }) => purpose === 'scan');
  expect([scan.costUsd > 0, others]).toEqual([true, []]);

  expect((await chat.read(SCAN)).text).toContain('a penalty of 40 crowns');
  const { totals } = await chat.call('GET', '/ledger');
  expect(totals.calls).toBe(before.totals.calls + 1);
  expect(totals.costUsd).toBeCloseTo(before.totals.costUsd + scan.costUsd, 9);
});

it('a scan ends with its turn, and what it had begun is billed', async () => {
  const { product, chat } = await startProduct();
  const lease = await chat.upload('lease.txt', prose(5000));
  const calls = product.smallCalls.length;
  product.small = () => ({ text: prose(8000), deltaLength: 20, deltaMs: 100 });
  product.readNext(SCAN);
  const turn = chat.attempt('List them.', [lease]);
  await vi.waitFor(() => expect(product.smallCalls).toHaveLength(calls + 1), 10_000);
  await chat.call('POST', '/stop');
  await turn;
  const [{ status, calls: billed }] = (await chat.call('GET', '/ledger')).turns;
  expect([status, product.smallCalls.length]).toEqual(['stopped', calls + 1]);
  expect(billed).toContainEqual(expect.objectContaining({ purpose: 'scan', estimated: true }));
});

it("a turn's scans stop calling the small model after 100 calls", async () => {
  const { product } = await startProduct();
  const stream = vi.fn(async () => ({ parts: [{ kind: 'text', text: 'Nothing' }], finishReason: 'stop' }));
  const services = product.stack.services.chat;
  const smallModel = { ...services.smallModel, stream };
  const store = { reserve: async () => async () => {} };
  const model = new ScanModel({ ...services, smallModel, store }, 'user', new AbortController().signal);
  const ask = () => model.ask({ instruction: 'List the fees.', material: 'A page.', maxTokens: 10 });
  expect(await Promise.all(Array.from({ length: 101 }, ask))).toEqual([...Array(100).fill('Nothing'), undefined]);
  expect(stream).toHaveBeenCalledTimes(100);
});

it("a scan makes no call that the user's day has no room for", async () => {
  const { product, chat } = await startProduct({ USER_DAILY_USD: '0.00001' });
  await chat.upload('lease.txt', prose(5000));
  expect([(await chat.read(SCAN)).status, product.smallCalls]).toEqual(['error', []]);
});
