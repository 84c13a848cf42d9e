import { describe, expect } from 'vitest';
import { range } from '../../shared/numbers.ts';
import { expectAccessible } from './support/accessibility.ts';
import { PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { expectCount, expectFocus, expectText, fileOf } from './support/visitor.ts';

test('the keyboard alone asks, opens a citation and comes back from it', async ({ visitor }) => {
  const { page, attach, button, box, tray, panel, questions, replies } = visitor;
  await expectFocus(box);
  await attach(PRICES);
  await expectText(tray).toContain('CSV');
  await page.keyboard.type('rope');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('price\n');
  await button('Regenerate').waitFor();
  await expectText(questions).toContain('rope\nprice');

  const citation = replies.locator('button.citation');
  for (let presses = 0; presses < 6; presses++) await page.keyboard.press('Shift+Tab');
  await expectFocus(citation);
  await page.keyboard.press('Enter');
  await expectFocus(panel);
  await page.keyboard.press('Escape');
  await expectCount(panel).toBe(0);
  await expectFocus(citation);

  await page.keyboard.press('Enter');
  await panel.waitFor();
  await box.press('Escape');
  await expectCount(panel).toBe(0);
  await expectFocus(box);
});

test('a long list of conversations shows the open one, and is a short way for the keyboard', async ({
  visitor,
  client,
}) => {
  const { page, button, box, sidebar, confirm } = visitor;
  for (const number of range(1, 33)) await client.conversation(`c${number}`).startUpload('a.txt', 1);
  await page.goto(`${page.url()}#/c/c1`);
  await page.reload();
  const [open, links] = [sidebar.locator('[aria-current=page]'), sidebar.getByRole('listitem').getByRole('link')];
  await expect.poll(async () => (await open.boundingBox())!.y).toBeLessThan(750);

  await expectFocus(box);
  await button('Skip to the message box').press('Enter');
  await expectFocus(box);
  await button('Skip to the message box').focus();
  for (const _ of range(1, 3)) await page.keyboard.press('Tab');
  await expectFocus(open);
  for (const key of ['Home', 'ArrowDown', 'Tab', 'Enter']) await page.keyboard.press(key);
  await confirm();
  await expectCount(links).toBe(32);
  await expectFocus(links.nth(1));
  for (const _ of range(1, 2)) await page.keyboard.press('Tab');
  await expectFocus(sidebar.getByRole('link', { name: 'Libraries' }));
});

test('no view has a serious fault of accessibility, in either scheme', async ({ visitor }) => {
  const { page, attach, ask, open, button, panel } = visitor;
  await attach(PRICES, fileOf('Empty.txt', ''));
  await expectText(visitor.tray).toMatch(/CSV.*empty/s);
  await expectAccessible(page);
  await (await ask('rope')).locator('button.citation').click();
  await panel.getByRole('table').waitFor();
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page);
  await button('What the model sees').click();
  await panel.getByRole('table').waitFor();
  await expectAccessible(page);
  await button('Delete rope').click();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await open('Metrics');
  await page.getByRole('figure').first().waitFor();
  await expectAccessible(page);
});

test("the colours follow the system's scheme", async ({ visitor: { page } }) => {
  const redOfPage = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await redOfPage()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await redOfPage()).toBeLessThan(50);
});

describe('on a phone', () => {
  test.override({ device: { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true } });

  test('nothing is wider than the screen, and the menu and the panel cover the chat', async ({ visitor }) => {
    const { page, attach, ask, button, box, sidebar, panel, questions } = visitor;
    script.push({ text: `${'x'.repeat(200)}\n\n${'| wide column '.repeat(12)}|\n${'|---'.repeat(12)}|` });
    await attach({ ...PRICES, name: `${'Long name '.repeat(12)}.csv` });
    await ask('y'.repeat(200));
    const overflow = await page.locator('.scroller').evaluate((thread) => thread.scrollWidth - innerWidth);
    expect(overflow).toBeLessThanOrEqual(0);

    await button('Files 1').tap();
    expect((await panel.boundingBox())!.width).toBe(360);
    await expectCount(box).toBe(0);
    await button('Close').tap();

    await expectCount(sidebar).toBe(0);
    await button('Menu').tap();
    await sidebar.getByRole('link', { name: 'New conversation' }).tap();
    await expectCount(sidebar).toBe(0);
    await expectCount(questions).toBe(0);
  });

  test('a long page number is whole, Back closes the panel, and a failed load has its menu', async ({ visitor }) => {
    const { page, attach, button, box, panel, alert, sidebar } = visitor;
    await attach(
      fileOf(
        'Long.md',
        range(1, 170)
          .map((part) => `# Part ${part}\n\n${'word '.repeat(500)}\n\n`)
          .join(''),
      ),
    );
    await button(/^Long.md MD/).tap();
    await button(/^Part 164 /).tap();
    const number = panel.getByRole('textbox');
    expect(await number.inputValue()).toBe('164');
    expect(await number.evaluate((input) => input.scrollWidth - input.clientWidth)).toBe(0);

    const address = page.url();
    await page.goBack();
    await box.waitFor();
    expect(page.url()).toBe(address);

    await page.route('**/api/conversations/*', (route) => route.abort());
    await page.reload();
    await alert.waitFor();
    await button('Menu').tap();
    await expectCount(sidebar).toBe(1);
  });
});
