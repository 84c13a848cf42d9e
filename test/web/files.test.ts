import { buffer } from 'node:stream/consumers';
import { describe, expect } from 'vitest';
import { range } from '../../shared/numbers.ts';
import { makeScannedPdf } from '../support/pdf.ts';
import { MANUAL, PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { expectCount, expectText, fileOf } from './support/visitor.ts';

describe('attaching', () => {
  test('takes dropped and pasted files, whose names stay text', async ({ visitor: { page, box, tray } }) => {
    await box.evaluate((target) => {
      const holding = (name: string) => {
        const data = new DataTransfer();
        data.items.add(new File(['Some words.'], name));
        return data;
      };
      target.dispatchEvent(new DragEvent('drop', { dataTransfer: holding('<i>dropped.txt'), bubbles: true }));
      target.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding('pasted.txt'), bubbles: true }));
    });
    await expectText(tray).toMatch(/^<i>dropped.txt\nTXT · 1 kB\npasted.txt\nTXT · 1 kB$/);

    await page.reload();
    await expectCount(tray.getByRole('listitem')).toBe(2);
  });

  test('says why a file failed, and sends the others', async ({ visitor }) => {
    const { attach, ask, button, tray, questions } = visitor;
    await attach(fileOf('Empty.txt', ''), fileOf('Broken.pdf', '%PDF-1.7 and no more'), PRICES);
    await expectText(tray).toMatch(/Empty.txt\nThe file is empty.*Broken.pdf\n[^\n]*damaged/s);
    await ask('rope');
    await expectText(questions.getByRole('listitem')).toMatch(/^Prices.csv\n[^\n]+$/);
    await button('Files 1').waitFor();
  });

  test('refuses more files than a message holds', async ({ visitor: { attach, alert, tray } }) => {
    await attach(...range(1, 21).map((number) => fileOf(`${number}.txt`, 'Words.')));
    await expectText(alert).toContain('at most 20 files');
    await expectCount(tray.getByRole('listitem')).toBe(0);
  });

  test('waits for the upload, and a removal cancels it', async ({ visitor }) => {
    const { page, attach, button, box, tray } = visitor;
    await page.route(/\/dogear\/?$/, () => {});
    await box.fill('Too soon');
    await Promise.all([page.waitForRequest(/\/dogear\/?$/), attach(PRICES)]);
    await expectText(tray).toContain('Uploading… 0%');
    expect(await button('Send').isDisabled()).toBe(true);

    const deletion = page.waitForResponse((response) => response.request().method() === 'DELETE');
    await button('Remove Prices.csv').click();
    expect((await deletion).status()).toBe(204);
    expect(await button('Send').isEnabled()).toBe(true);
  });

  test('follows a scan through OCR', async ({ visitor: { attach, button, tray, panel } }) => {
    await attach(fileOf('Scan.pdf', await makeScannedPdf(['The ferry leaves at noon'])));
    await tray.getByText('OCR: 1 page to go').waitFor();
    await button(/^Scan.pdf 1 page · \d+ kB/).click();
    await button('Read').click();
    await button('Text').click();
    await expectText(panel).toContain('ferry leaves at noon');
  });
});

describe('a citation', () => {
  test("opens a PDF's page as a picture, which leads on to its text and its neighbours", async ({ visitor }) => {
    const { page, attach, ask, button, panel } = visitor;
    await attach(MANUAL);
    script.push({ reads: [{ query: 'lamp' }, { page_range: { start: 12, end: 14 } }] });
    const reply = await ask('When is the lighthouse lamp replaced?');
    await expectText(reply).toMatch(/Searched for “lamp”\s+Read pp\. 12–14/);

    await button('p. 13', reply).first().click();
    const picture = panel.getByRole('img', { name: 'Manual.pdf, p. 13' });
    await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(500);
    await button('Text').click();
    await expectText(panel).toContain('every ninety days');
    await button('Next page').click();
    await expectText(panel).toContain('entry number 14');
    await panel.getByRole('textbox').fill('999');
    await page.keyboard.press('Enter');
    await expectText(panel).toContain('entry number 20');

    await button('Copy', reply).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('(Manual.pdf, p. 13)');
  });

  test('is listed under its file where there are several, unless its page does not exist', async ({ visitor }) => {
    const { page, attach, ask, button } = visitor;
    const [form] = await Promise.all([page.waitForResponse((response) => response.status() === 201), attach(MANUAL)]);
    const { uploadId } = await form.json();
    await attach(PRICES);
    script.push({ text: [4, 3, 21].map((number) => `[p. ${number}](upload:${uploadId}#page=${number})`).join(' ') });
    const reply = await ask('Where?');
    await expectText(reply.getByRole('list', { name: 'Sources' })).toBe('Manual.pdf\npp. 3–4');
    await expectText(button(/^p\. /, reply)).toBe('p. 4\np. 3');
  });

  test('opens any other file as text, and dies with its file', async ({ visitor }) => {
    const { attach, ask, button, panel, questions, confirm } = visitor;
    await attach(PRICES);
    const citation = (await ask('anchor')).locator('button.citation');
    await citation.click();
    await expectText(panel.getByRole('cell')).toBe('rope\n12\nanchor <b>\n340');

    await button('Outline').click();
    await button('Delete Prices.csv').click();
    await confirm();
    await expectText(panel).toContain('This conversation has no files.');
    await expectText(questions).toContain('Deleted');
    await expectCount(citation).toBe(0);
  });
});

test('a file opens its digest and outline, and can be downloaded', async ({ visitor }) => {
  const { page, attach, button, panel } = visitor;
  await attach(MANUAL);
  await button(/^Manual.pdf 20 pages/).click();
  await panel.getByText('The digest as the model gets it').click();
  await expectText(panel).toContain('<document-digest name="Manual.pdf"');

  const [download] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
  expect(download.suggestedFilename()).toBe('Manual.pdf');
  expect((await buffer(await download.createReadStream())).equals(MANUAL.buffer)).toBe(true);

  await button('Lamps p. 13').click();
  await expectCount(panel.getByRole('img', { name: 'Manual.pdf, p. 13' })).toBe(1);
});
