import { readFile } from 'node:fs/promises';
import { describe, expect } from 'vitest';
import { createClient } from '../../client/index.ts';
import { range } from '../../shared/numbers.ts';
import { expectAccessible } from './support/accessibility.ts';
import { MANUAL, PRICES } from './support/documents.ts';
import { test } from './support/fixtures.ts';
import { BUCKET, expectCount, expectFocus, expectText, expectValue, fileOf } from './support/visitor.ts';

test('an owner makes, fills, renames, shares, asks and deletes a library', async ({ visitor, client }) => {
  const { page, open, ask, button, panel, replies, confirm } = visitor;
  const main = page.getByRole('main');
  await open('Libraries');
  await button('New library').press('Enter');
  await page.keyboard.type('Harbour\n');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(/^Choose files/).click()]);

  // A file that waits its turn on the server is not taken for lost, and can be removed.
  await (await visitor.hold(BUCKET, () => chooser.setFiles(PRICES))).fulfill({ status: 204 });
  await expectText(main).toContain('Waiting…');
  await page.waitForResponse('**/uploads');
  await page.clock.setSystemTime(Date.now() + 60_000);
  await page.waitForResponse('**/uploads');
  await button('Remove Prices.csv').click();

  // An upload that breaks off leaves nothing behind, and can be tried again.
  await (await visitor.hold(BUCKET, () => chooser.setFiles(MANUAL))).abort();
  await button('Try again').click();
  await chooser.setFiles(range(1, 7).map((number) => fileOf(`Note ${number}.txt`, `Berth ${number} is free.`)));
  await expectText(main.getByRole('status')).toBe('8 files');
  await button('Delete Note 7.txt').click();
  await confirm();
  await expectText(main.getByRole('status')).toBe('7 files');

  await button('Rename').press('Enter');
  await page.keyboard.type('Port\n');
  await expectFocus(button('Rename'));
  await button('Share').click();
  await page.getByRole('textbox', { name: 'Other groups' }).fill('pilots\n CN=Crew, OU=Port \n');
  await expectAccessible(page);
  await button('Save').click();
  await expectText(main).toContain('Shared with pilots');
  expect(await client.listLibraries()).toMatchObject([
    { name: 'Port', files: 7, readers: ['pilots', 'CN=Crew, OU=Port'] },
  ]);
  await expectAccessible(page);

  await main.getByRole('link', { name: 'Ask' }).click();
  await ask('How often is the lighthouse lamp replaced?');
  await expectText(replies.getByRole('list', { name: 'Sources' })).toContain('Manual.pdf');
  await page.reload();
  await button('Libraries: Port').waitFor();
  await replies.locator('button.citation').first().click();
  await expect.poll(() => panel.locator('mark').first().getAttribute('title')).toContain('ninety days');

  await open('Libraries');
  await main.getByRole('link', { name: 'Port' }).click();
  await button('Delete Port').click();
  await confirm();
  await expectText(main).toContain('You have no libraries');
});

describe('on a phone', () => {
  test.override({ device: { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true } });

  test('a reader can read and pick a shared library, and not change it', async ({ visitor, server: { stack } }) => {
    const { page, open, send, button, box, panel, alert } = visitor;
    const owner = createClient({ baseUrl: stack.url, token: () => stack.tokenFor('harbour master') });
    const library = owner.library((await owner.createLibrary({ name: 'Chandlery', readers: ['*'] })).id);
    try {
      await library.upload(PRICES.name, PRICES.buffer);
      const sidebar = page.getByRole('navigation', { name: 'Conversations' });
      /** A tap that soon follows another can count as the stray half of a double tap, so it is repeated. */
      async function openFromMenu(name: string) {
        await expect
          .poll(async () => (await sidebar.isVisible()) || void (await button('Menu').tap()), { interval: 600 })
          .toBe(true);
        await open(name);
        await sidebar.waitFor({ state: 'hidden' });
      }
      await openFromMenu('Libraries');
      await page.getByRole('link', { name: 'Chandlery' }).tap();
      await button(/^Prices.csv/).tap();
      await button('Read', panel).waitFor();
      await expectCount(button(/^(Delete|Add to)/)).toBe(0);
      await button('Read', panel).tap();
      await expectText(panel).toContain('rope');
      await button('Close').tap();
      await expectText(page.getByRole('main')).toContain('Shared with you to read');
      await expectCount(button(/^(Rename|Share|Delete|Choose)/)).toBe(0);
      await expectAccessible(page);
      await openFromMenu('My data');
      await button('Export my data').waitFor();
      expect(await page.locator('.manage-body').evaluate((body) => body.scrollWidth)).toBe(360);

      await openFromMenu('New conversation');
      await button('Pick libraries').tap();
      await page.getByRole('checkbox', { name: 'Chandlery' }).check();
      await expectAccessible(page);
      await button('Save').tap();
      await button('Libraries: Chandlery').waitFor();
    } finally {
      await library.delete();
    }
    await send('What does rope cost?');
    await expectText(alert).toContain('no longer shared');
    await expectValue(box).toBe('What does rope cost?');
  });
});

test('a user keeps a file, renames and finds a conversation, and exports and deletes it all', async ({
  visitor,
  client,
}) => {
  const { page, open, attach, ask, button, box, tray, panel, sidebar, confirm } = visitor;
  const rows = sidebar.getByRole('listitem');
  await client.conversation().upload('Tides.txt', Buffer.from('High water is at noon.'));
  await attach(PRICES);
  await expectText(tray).toContain('CSV');
  await ask('Summarise this');
  await button('Rename').click();
  await page.keyboard.type('Chandlery\n');
  await expectText(rows.first()).toMatch(/^Chandlery\nPrices.csv\n/);

  await button(/^Prices.csv/).click();
  await button('Add to a library').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Stores');
  await button('Add').click();
  await expectText(panel).toContain('Added to Stores.');
  expect(await client.listLibraries()).toMatchObject([{ name: 'Stores', files: 1 }]);

  await sidebar.getByRole('searchbox').fill('tides');
  await expectText(rows).toMatch(/^Untitled\nTides.txt\n[^\n]+$/);
  await sidebar.getByRole('searchbox').fill('');
  await box.fill('An unsent secret');
  const tab = await visitor.secondTab();
  await tab.getByRole('textbox', { name: 'Message' }).fill('Another secret');

  await open('My data');
  await expectText(page.getByRole('main')).toMatch(/Spent\n\$.*Conversations\n2\nLibraries\n1\nFiles\n3/s);
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent('download'), button('Export my data').click()]);
  expect(await readFile(await download.path(), 'latin1')).toMatch(/^PK.*Prices.csv/s);

  await button('Delete my data').click();
  await confirm();
  await expectText(page.getByRole('main')).toMatch(/Conversations\n0\nLibraries\n0\nFiles\n0/);
  await expectText(rows).toContain('will be listed here');
  await tab.getByText('This conversation is gone').waitFor();
  for (const each of [page, tab]) expect(await each.evaluate('JSON.stringify(sessionStorage)')).not.toContain('secret');
});
