import { describe, expect } from 'vitest';
import { MANUAL, PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { expectCount, expectText, expectValue, visitorOf } from './support/visitor.ts';

describe('a tab that is behind another', () => {
  test('takes a file off its tray that the other has sent, and does not delete it', async ({ visitor, client }) => {
    await visitor.attach(PRICES);
    await expect
      .poll(async () => (await client.conversation(visitor.conversationId()).listUploads())[0]?.enriched)
      .toBe(true);
    const behind = visitorOf(await visitor.secondTab());
    await expectText(behind.tray).toContain('Prices.csv');
    await visitor.ask('rope');

    const deletion = behind.page.waitForResponse((response) => response.request().method() === 'DELETE');
    await behind.button('Remove Prices.csv').click();
    await deletion;
    await expectText(behind.tray).toBe('');
    await behind.button('Files 1').waitFor();
    await expectCount(behind.alert).toBe(0);
    expect(await client.conversation(visitor.conversationId()).listUploads()).toHaveLength(1);
  });

  test("catches up in place of dropping the other's turns, and keeps its text", async ({ visitor }) => {
    script.push(...['One', 'Two', 'Three'].map((text) => ({ text })));
    await visitor.ask('First');
    const behind = visitorOf(await visitor.secondTab());
    await expectText(behind.replies).toBe('One');
    await visitor.ask('Second');
    await behind.button('Regenerate').click();
    await expectText(behind.alert).toContain('went on in another tab');
    await expectText(behind.replies).toBe('One\nTwo');

    await behind.button('Edit').last().click();
    await behind.editor.fill('Second thoughts');
    await visitor.button('Edit').first().click();
    await visitor.editor.press('Enter');
    await expectText(visitor.replies).toBe('Three');
    await behind.page.evaluate(() => dispatchEvent(new Event('focus')));
    await expectText(behind.replies).toBe('Three');
    await expectValue(behind.box).toBe('Second thoughts');
  });

  test('says that a file or the conversation was deleted there', async ({ visitor, client }) => {
    const { page, attach, ask, button, box, panel, alert, conversationId } = visitor;
    await attach(MANUAL);
    const reply = await ask('lighthouse lamp');
    const conversation = client.conversation(conversationId());
    await button(/^Manual.pdf 20 pages/).click();
    await expectText(panel).toMatch(/Abstract\s+(?!Still)/);
    await conversation.deleteUpload((await conversation.listUploads())[0]!.uploadId);
    await button('p. 13', reply).first().click();
    await expectText(panel).toContain('This file has been deleted.');
    await expectCount(alert).toBe(0);

    // The page may notice the deletion by itself, and the box is then gone.
    await box.fill('Still there?');
    await conversation.delete();
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Start a new one with my unsent text' }).click();
    await expectValue(box).toBe('Still there?');
  });
});
