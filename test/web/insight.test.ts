import { expect } from 'vitest';
import { DASHBOARDS } from '../../shared/ledger/dashboards.ts';
import { MANUAL } from './support/documents.ts';
import { test } from './support/fixtures.ts';
import { expectCount, expectText, fileOf } from './support/visitor.ts';

test('"What the model sees" gives each document its form and the reason, its tokens and its saving', async ({
  visitor,
}) => {
  const { attach, ask, button, panel } = visitor;
  await attach(MANUAL, fileOf('Long.txt', 'Many more words. '.repeat(20_000)));
  await ask('When is the lamp replaced?');
  await button('What the model sees').click();
  await expectText(panel.getByRole('row', { name: 'Manual.pdf' })).toMatch(
    /Whole\. It is short enough to send in full\.\s+[\d,]+\s+3\d,\d{3}\s+9\d%/,
  );
  await expectText(panel.getByRole('row', { name: 'Long.txt' })).toContain('Digest. It is too long to send whole.');
  await expectText(panel).toContain('The cache is warm');

  const blocks = panel.getByRole('img').locator('span');
  const before = await blocks.count();
  await ask('And the harbour?');
  await expectCount(blocks).toBeGreaterThan(before);
});

test("the metrics are the dashboards' charts, and load only when asked for", async ({ visitor }) => {
  const { page, ask, sidebar } = visitor;
  const scripts = () => page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  await ask('Count me');
  expect((await scripts()).join()).not.toContain('metrics-page');

  await sidebar.getByRole('link', { name: 'Metrics' }).click();
  const turns = page.getByRole('figure', { name: 'Turns', exact: true });
  await expectText(turns).toMatch(/Complete [1-9]/);
  await expectCount(turns.locator('.recharts-bar-rectangle path')).toBeGreaterThan(0);
  expect((await scripts()).join()).toContain('metrics-page');

  for (const { name, sections } of DASHBOARDS) {
    await page.getByRole('link', { name, exact: true }).click();
    const titles = sections.flatMap(({ charts }) => charts.map(({ title }) => title));
    await expectText(page.locator('figcaption')).toBe(titles.join('\n'));
  }
});

test('the metrics say when they leave records out, and when they are stale', async ({ visitor }) => {
  const { page, ask, open, alert } = visitor;
  await ask('Count me');
  await page.route('**/local/metrics', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), 'dogear-older-records': 'true' } });
  });
  await page.clock.install();
  await open('Metrics');
  await expectText(page.getByRole('status')).toContain('These figures leave out all before');
  await page.route('**/local/metrics', (route) => route.abort());
  await page.clock.fastForward(11_000);
  await expectText(alert).toMatch(/These figures are from .* could not be refreshed/);
});
