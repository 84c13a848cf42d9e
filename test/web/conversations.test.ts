import { expect } from 'vitest';
import { range } from '../../shared/numbers.ts';
import { PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { expectCount, expectFocus, expectText, expectValue } from './support/visitor.ts';

test('each conversation has its URL and keeps its draft, until it is deleted', async ({ visitor }) => {
  const { page, ask, button, box, sidebar, questions, confirm } = visitor;
  await expectText(page.getByRole('main')).toMatch(/Ask your documents.*Offline model/s);
  script.push({ text: 'Apples.' }, { text: 'Pears.' });
  await ask('About apples');
  await box.fill('Half a thought');
  await sidebar.getByRole('link', { name: 'New conversation' }).click();
  await expectCount(questions).toBe(0);
  await ask('About pears');
  await expectText(sidebar).toMatch(/About pears.*About apples/s);

  await page.goBack();
  await expectText(questions).toBe('About apples');
  expect(await box.inputValue()).toBe('Half a thought');
  expect(await page.title()).toBe('About apples · Dogear');

  const address = page.url();
  await button('Delete About apples').click();
  await confirm();
  await expectCount(questions).toBe(0);
  await expectFocus(box);
  await page.goto(address);
  await expectText(page.getByRole('main')).toContain('This conversation is gone');
  await page.reload();
  await expectText(page.getByRole('main')).toContain('This conversation is gone');
  await expectText(sidebar.getByRole('listitem')).toMatch(/^About pears\n[^\n]+$/);
});

test('a new conversation takes its draft along once it has a file, and leaves the next one its own', async ({
  visitor,
}) => {
  const { page, attach, open, button, box, tray } = visitor;
  await box.fill('Half a thought');
  await open('Metrics');
  await expectCount(box).toBe(0);
  await open('New conversation');
  await expectValue(box).toBe('Half a thought');

  await attach(PRICES);
  await page.waitForURL(/#\/c\//);
  await open('New conversation');
  await expectValue(box).toBe('');
  await box.fill('Another thought');
  await page.goBack();
  await button('Remove Prices.csv').click();
  await expectText(tray).toBe('');
  await expectValue(box).toBe('Half a thought');
  await open('New conversation');
  await page.reload();
  await expectValue(box).toBe('Another thought');
});

test('a draft and an edit survive a reload, and the files of the turns that an edit replaces stay sent', async ({
  visitor,
}) => {
  const { page, attach, ask, button, box, editor, tray, questions } = visitor;
  await ask('First');
  await attach(PRICES);
  await ask('Second');
  await box.fill('Half a thought');
  await button('Edit').first().click();
  await page.keyboard.type(' again');
  await page.reload();
  await expectValue(editor).toBe('First again');
  await expectValue(box).toBe('Half a thought');

  await editor.press('Enter');
  await expectText(questions).toBe('First again');
  await button('Regenerate').waitFor();
  await expectText(tray).toBe('');
  await page.reload();
  await button('Files 1').waitFor();
  await expectText(tray).toBe('');
  await expectCount(editor).toBe(0);
});

test('a long conversation keeps its unsent files over a reload, and shows its earlier messages on request', async ({
  visitor,
  server: { stack },
  user,
}) => {
  const { page, attach, button, tray, questions } = visitor;
  const messages = range(1, 102).flatMap((turn) => [
    { role: 'user', content: [{ text: `Question ${turn}` }] },
    { role: 'assistant', content: [{ text: `Answer ${turn}` }] },
  ]);
  await fetch(`${stack.url}/api/conversations/long`, {
    method: 'PUT',
    headers: { authorization: `Bearer ${await stack.tokenFor(user)}`, 'content-type': 'application/json' },
    body: JSON.stringify({ messages }),
  });
  await page.goto(`${stack.url}/#/c/long`);
  await expectText(questions.first()).toBe('Question 3');
  await attach(PRICES);
  await expectText(tray).toContain('CSV');
  await page.reload();
  await expectText(tray).toContain('Prices.csv');
  await button('Show earlier messages').click();
  await expectText(questions.first()).toBe('Question 1');
  await expectCount(questions).toBe(102);
  await expectCount(button('Show earlier messages')).toBe(0);
});

test('a conversation that fails to load can be tried again', async ({
  visitor: { page, ask, button, alert, questions },
}) => {
  await ask('Still there?');
  await page.route('**/api/conversations/*', (route) => route.abort());
  await page.reload();
  await expectText(alert).toContain('The server cannot be reached.');
  await page.unroute('**/api/conversations/*');
  await button('Try again').click();
  await expectText(questions).toBe('Still there?');
});
