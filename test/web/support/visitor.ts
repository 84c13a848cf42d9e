import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';

export type Visitor = ReturnType<typeof visitorOf>;

export const fileOf = (name: string, content: string | Uint8Array) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(content),
});

/** Assertions on these are repeated until they hold. */
export const expectText = (locator: Locator) => expect.poll(async () => (await locator.allInnerTexts()).join('\n'));
export const expectCount = (locator: Locator) => expect.poll(() => locator.count());
export const expectFocus = (locator: Locator) => expectCount(locator.and(locator.page().locator(':focus'))).toBe(1);

/** The page's parts by the names that a screen reader gives them, and what a person does with them. */
export function visitorOf(page: Page) {
  const button = (name: string | RegExp, within: Page | Locator = page) =>
    within.getByRole('button', { name, exact: true });
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  const tray = page.getByRole('list', { name: 'Attached files' });
  const replies = page.getByRole('article', { name: 'Reply' });

  async function send(text: string): Promise<void> {
    await box.fill(text);
    await button('Send').click();
  }

  return {
    page,
    button,
    box,
    tray,
    replies,
    questions: page.getByRole('article', { name: 'You' }),
    panel: page.getByRole('complementary'),
    sidebar: page.getByRole('navigation', { name: 'Conversations' }),
    alert: page.getByRole('alert'),
    send,
    async ask(text: string): Promise<Locator> {
      const reply = replies.nth(await replies.count());
      await send(text);
      await button('Good answer', reply).waitFor();
      return reply;
    },
    async attach(...files: ReturnType<typeof fileOf>[]): Promise<void> {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Attach files').click()]);
      await chooser.setFiles(files);
    },
    confirm: () => button('Delete', page.getByRole('dialog')).click(),
  };
}
