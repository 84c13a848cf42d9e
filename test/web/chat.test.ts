import { describe, expect } from 'vitest';
import { range } from '../../shared/numbers.ts';
import { SLOW_REPLY, script, test } from './support/fixtures.ts';
import { expectCount, expectFocus, expectText } from './support/visitor.ts';

describe('a reply', () => {
  test('streams, and a stop keeps just what a reload shows', async ({ visitor: { page, send, button, replies } }) => {
    script.push(SLOW_REPLY);
    await send('Go on and on');
    await expectText(replies).toContain('word word');
    await button('Stop').click();
    await expectText(replies).toContain('You stopped this reply.');
    const shown = await replies.innerText();
    expect(shown).not.toContain('the end');

    await page.reload();
    await expectText(replies).toBe(shown);
  });

  test("that was cut at the model's limit says so, also after a reload", async ({
    visitor: { page, ask, replies },
  }) => {
    script.push({ text: 'The start and', stopReason: 'max_tokens' });
    await ask('Go on for ever');
    await expectText(replies).toContain("cut at the model's limit");
    await page.reload();
    await expectText(replies).toContain("cut at the model's limit");
  });

  test('that is under way at a reload arrives all the same', async ({ visitor: { page, send, replies } }) => {
    let answer;
    script.push(new Promise((resolve) => (answer = resolve)));
    await send('Take your time');
    await page.waitForURL(/#\/c\//);
    await page.reload();
    await expectText(replies).toContain('Working…');
    answer!({ text: 'Worth the wait.' });
    await expectText(replies).toBe('Worth the wait.');
  });

  test('whose stream breaks off is fetched whole', async ({ visitor: { page, ask } }) => {
    script.push({ text: 'The start and the rest.', deltaLength: 9 });
    await page.route('**/api/chat', async (route) => {
      const response = await route.fetch();
      const events = (await response.text()).split(/(?<=\n\n)/);
      const firstDelta = events.findIndex((event) => event.includes('text-delta'));
      await route.fulfill({ response, body: events.slice(0, firstDelta + 1).join('') });
    });
    await expectText(await ask('All of it, please')).toBe('The start and the rest.');
  });

  test('can be regenerated, edited away and rated, for good', async ({ visitor }) => {
    const { page, ask, button, box, replies, questions } = visitor;
    script.push(...['One', 'Two', 'Two again', 'Edited'].map((text) => ({ text })));
    await ask('First');
    await ask('Second');
    await button('Regenerate').click();
    await expectText(replies).toBe('One\nTwo again');
    await expectFocus(box);

    await button('Edit').first().click();
    await page.keyboard.type(' thoughts\n');
    await expectText(replies).toBe('Edited');
    await button('Bad answer').click();
    await expectCount(page.getByRole('button', { name: 'Bad answer', pressed: true })).toBe(1);

    await page.reload();
    await expectText(questions).toBe('First thoughts');
    await expectText(replies).toBe('Edited');
    await expectCount(page.getByRole('button', { name: 'Bad answer', pressed: true })).toBe(1);

    await button('Bad answer').click();
    await expectCount(page.getByRole('button', { name: 'Bad answer', pressed: false })).toBe(1);
    await page.reload();
    await expectCount(page.getByRole('button', { name: 'Bad answer', pressed: false })).toBe(1);
  });

  test('that fails or is empty says so, and can be tried again', async ({
    visitor: { ask, button, alert, replies },
  }) => {
    script.push({ text: 'Half an ans', cut: true }, { text: ' ' }, { text: 'A whole answer.' });
    await ask('Well?');
    await expectText(replies).toContain('Half an ans');
    await button('Try again', alert).click();
    await expectText(alert).toContain('The model wrote no answer.');
    await button('Try again', alert).click();
    await expectText(replies).toBe('A whole answer.');
  });

  test('is Markdown, but never HTML, an image or a script link', async ({ visitor: { ask } }) => {
    const text = '**Bold** <i>raw</i> ![alt](/logo.svg) [run](javascript:void(0)) [p. 9](upload:none#page=9) ~5 to ~7';
    script.push({ text: `${text}\n\n| a | b |\n|---|---|\n| 1 | 2 |` });
    const reply = await ask('Show me');
    await expectText(reply.locator('strong')).toBe('Bold');
    await expectText(reply.getByRole('cell')).toBe('1\n2');
    await expectText(reply).toMatch(/<i>raw<\/i>.* run p\. 9 ~5 to ~7/);
    await expectCount(reply.locator('i, img, a, del, button.citation')).toBe(0);
  });

  test('keeps the numbers of the clauses and the products that it quotes', async ({ visitor: { ask } }) => {
    script.push({ text: '3. Rent\n7. Notice\n12. Keys\n\nThe store is 2*3*4, *roughly*.' });
    const reply = await ask('Quote it');
    expect(await reply.locator('li').evaluateAll((items: HTMLLIElement[]) => items.map(({ value }) => value))).toEqual([
      3, 7, 12,
    ]);
    await expectText(reply).toContain('The store is 2*3*4, roughly.');
  });

  test('does not move the page under someone who has scrolled up', async ({ visitor }) => {
    const { page, ask, send, button, replies } = visitor;
    const paragraphs = range(1, 60).map((number) => `Paragraph ${number}.\n\n`);
    script.push({ text: paragraphs.join('') }, { ...SLOW_REPLY, text: 'More.\n\n'.repeat(2000) });
    const line = (await ask('A long one')).getByText('Paragraph 20.');
    await send('And another');
    await expectText(replies.last()).toContain('More.');
    await line.scrollIntoViewIfNeeded();
    await button('Go to the latest message').waitFor();
    const [before, written] = [await line.boundingBox(), await page.getByText('More.').count()];
    await expectCount(page.getByText('More.')).toBeGreaterThan(written + 10);
    expect(Math.abs((await line.boundingBox())!.y - before!.y)).toBeLessThan(5);
    await button('Stop').click();
    await button('Regenerate').waitFor();
  });
});
