import { describe, expect } from 'vitest';
import { PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { expectCount, expectFocus, expectText } from './support/visitor.ts';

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
});
