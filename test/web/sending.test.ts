import { describe, expect } from 'vitest';
import { PRICES } from './support/documents.ts';
import { SLOW_REPLY, script, test } from './support/fixtures.ts';
import { expectCount, expectText, expectValue } from './support/visitor.ts';

test('a double click on Send gives one whole reply', async ({ visitor: { page, button, box, replies } }) => {
  let answer;
  script.push(new Promise((resolve) => (answer = resolve)));
  const stops: string[] = [];
  page.on('request', (request) => request.url().endsWith('/stop') && stops.push(request.url()));
  await box.fill('Once');
  await button('Send').dblclick({ delay: 50 });
  await expectText(replies).toContain('Working…');
  answer!({ text: 'All of it.' });
  await expectText(replies).toBe('All of it.');
  expect(stops).toEqual([]);
});

test('a stop that overtakes its request still stops it, and Enter right after it sends', async ({ visitor }) => {
  const { page, send, hold, button, box, questions, replies } = visitor;
  script.push(SLOW_REPLY);
  const request = await hold('**/api/chat', () => send('Go on and on'));
  await Promise.all([page.waitForResponse('**/stop'), button('Stop').click()]);
  await box.fill('Be brief');
  await box.press('Enter');
  await request.continue();
  await expectText(replies.first()).toContain('You stopped this reply.');
  await expectText(questions).toBe('Go on and on\nBe brief');
  await button('Regenerate').waitFor();
  await expectText(replies.last()).not.toContain('You stopped');
  await expectValue(box).toBe('');
});

describe('a message that is not taken', () => {
  test('goes back into the box with its files, beside the reason', async ({ visitor }) => {
    const { page, attach, send, ask, box, tray, alert, questions } = visitor;
    const error = { code: 'daily_limit', message: 'The limit resets at midnight.' };
    await attach(PRICES);
    await page.route('**/api/chat', (route) => route.fulfill({ status: 429, json: { error } }), { times: 1 });
    await send('What does rope cost?');
    await expectText(alert).toBe(error.message);
    await expectText(tray).toContain('Prices.csv');
    await expectCount(questions).toBe(0);
    expect(await box.inputValue()).toBe('What does rope cost?');

    await page.route('**/api/chat', (route) => route.abort(), { times: 1 });
    await box.press('Enter');
    await expectText(alert).toContain('The server cannot be reached.');

    await expectText(await ask('rope')).toContain('12');
    await expectCount(alert).toBe(0);
  });

  test('after the user has moved on says so there, and waits in its own box', async ({ visitor }) => {
    const { ask, send, hold, open, box, alert } = visitor;
    await ask('First');
    const request = await hold('**/api/chat', () => send('Second'));
    await open('New conversation');
    await expectValue(box).toBe('');
    await request.abort();
    await expectText(alert).toContain('A message was not sent.');
    await alert.getByRole('link').click();
    await expectValue(box).toBe('Second');
    await expectText(alert).toContain('The server cannot be reached.');
  });

  test('when the page is reloaded is back in the box', async ({ visitor: { page, send, hold, box } }) => {
    await hold('**/api/chat', () => send('Are you there?'));
    await page.reload();
    await expectValue(box).toBe('Are you there?');
  });
});

describe('a message whose response is lost', () => {
  test('is found, and does not go back into the box', async ({ visitor }) => {
    const { send, hold, box, alert, questions, replies } = visitor;
    script.push({ text: 'Heard you.' });
    const request = await hold('**/api/chat', () => send('Hello'));
    await request.fetch();
    await request.abort();
    await expectText(replies).toBe('Heard you.');
    await expectText(questions).toBe('Hello');
    await expectValue(box).toBe('');
    await expectCount(alert).toBe(0);
  });

  test('while the history is out of reach too is stored once, if it is sent again', async ({ visitor, client }) => {
    const { page, send, hold, button, box, alert, conversationId } = visitor;
    await page.route('**/api/conversations/*', (route) => route.abort());
    const request = await hold('**/api/chat', () => send('Hello'));
    await request.fetch();
    await request.abort();
    await expectValue(box).toBe('Hello');
    await box.press('Enter');
    await button('Regenerate').waitFor();
    await expectCount(alert).toBe(0);
    expect((await client.conversation(conversationId()).messages()).messages).toHaveLength(2);
  });
});

describe('a reply that loses its server', () => {
  test('says so at once, also once the server is back', async ({ visitor, server }) => {
    const { send, button, alert, replies } = visitor;
    script.push(SLOW_REPLY);
    await send('Go on and on');
    await expectText(replies).toContain('word word');
    await server.restart(() => expectText(alert).toMatch(/The connection was lost.*cannot be reached/s));
    await expectText(alert).toMatch(/^The connection was lost[^\n]*\s+Try again$/);

    // The dead turn's lease lapses.
    server.stack.advanceClock(120);
    await expectText(replies).toMatch(/word word.*This reply was interrupted/s);
    script.push({ text: 'Back again.' });
    await button('Try again').click();
    await expectText(replies).toBe('Back again.');
    await server.restart();
  });

  test('says so when its stream only falls silent', async ({ visitor: { page, send, alert, replies } }) => {
    let answer;
    script.push(new Promise((resolve) => (answer = resolve)));
    await page.clock.install();
    await send('Hello?');
    await expectText(replies).toContain('Working…');
    await page.clock.fastForward(30_000);
    await expectText(alert).toContain('The connection was lost.');
    answer!({ text: 'Still here.' });
    await expectText(replies).toBe('Still here.');
  });
});
