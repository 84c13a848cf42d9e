import type { Locator, Page, Route } from 'playwright-core';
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
export const expectValue = (locator: Locator) => expect.poll(() => locator.inputValue());
export const expectFocus = (locator: Locator) => expectCount(locator.and(locator.page().locator(':focus'))).toBe(1);

export const BUCKET = /\/dogear\/?$/;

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
    editor: page.getByRole('textbox', { name: 'Edit your message' }),
    open: (name: string) => page.getByRole('navigation', { name: 'Conversations' }).getByRole('link', { name }).click(),
    conversationId: () => page.url().split('/c/')[1]!,
    /** Holds back the request that `action` makes, until the test lets it go on or fail. */
    async hold(url: string | RegExp, action: () => Promise<unknown>): Promise<Route> {
      let take: (route: Route) => void;
      const held = new Promise<Route>((resolve) => (take = resolve));
      await page.route(url, (route) => take(route), { times: 1 });
      await action();
      return held;
    },
    /** A second tab on the same address. Neither tab gets a focus event, so each stays behind the other. */
    async secondTab() {
      const tab = await page.context().newPage();
      await tab.goto(page.url());
      return tab;
    },
    confirm: () => button('Delete', page.getByRole('dialog')).click(),
  };
}
