import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect } from 'vitest';
import { range } from '../../shared/numbers.ts';
import { makeDocx, makeXlsx } from '../support/office.ts';
import { buildPdf, linesFrom, makeScannedPdf } from '../support/pdf.ts';
import { MANUAL, PRICES } from './support/documents.ts';
import { script, test } from './support/fixtures.ts';
import { BUCKET, expectCount, expectText, expectValue, fileOf } from './support/visitor.ts';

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
    await page.route(BUCKET, () => {});
    await box.fill('Too soon');
    await Promise.all([page.waitForRequest(BUCKET), attach(PRICES)]);
    await expectText(tray).toContain('Uploading… 0%');
    expect(await button('Send').isDisabled()).toBe(true);

    const deletion = page.waitForResponse((response) => response.request().method() === 'DELETE');
    await button('Remove Prices.csv').click();
    expect((await deletion).status()).toBe(204);
    expect(await button('Send').isEnabled()).toBe(true);
  });

  test('goes on while the user looks elsewhere', async ({ visitor }) => {
    const { page, attach, hold, open, ask, tray } = visitor;
    const upload = await hold(BUCKET, () => attach(PRICES));
    await open('Metrics');
    await Promise.all([page.waitForResponse(BUCKET), upload.continue()]);
    await open('Untitled');
    await expectText(tray).toContain('CSV');
    await expectText(await ask('rope')).toContain('12');
  });

  test('can be tried again after the server was down, and leaves no ghost', async ({ visitor, server, client }) => {
    const { attach, hold, button, box, tray, conversationId } = visitor;
    await box.fill('My question');
    const upload = await hold(BUCKET, () => attach(PRICES));
    await server.restart(async () => {
      await upload.continue();
      await expectText(tray).toContain('The upload did not get through.');
    });
    await button('Try again', tray).click();
    await expectText(tray).toMatch(/^Prices.csv\nCSV[^\n]*$/);
    await expectValue(box).toBe('My question');
    await expect.poll(() => client.conversation(conversationId()).listUploads()).toMatchObject([{ status: 'ready' }]);
  });

  test('that broke off before a reload says so, and is not polled', async ({ visitor, client }) => {
    const { page, tray } = visitor;
    await client.conversation('broken').startUpload('Half.pdf', 100);
    await page.clock.install();
    await page.goto(`${page.url()}#/c/broken`);
    await expectText(tray).toContain('Waiting…');
    await page.clock.fastForward(180_000);
    await expectText(tray).toContain('The upload has not arrived.');
    const requests: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.clock.runFor(60_000);
    expect(requests).toEqual([]);
  });

  test('a folder says that it is one', async ({ visitor: { page, box, alert, tray } }) => {
    await box.waitFor();
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [join(import.meta.dirname, 'support')], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, x: 700, y: 300, data });
    await expectText(alert).toContain('“support” is a folder.');
    await expectText(tray).toBe('');
  });

  test('follows a scan through OCR, whose quoted words stand above its picture', async ({
    visitor: { attach, ask, button, tray, panel },
  }) => {
    await attach(fileOf('Scan.pdf', await makeScannedPdf(['The ferry leaves at noon'])));
    await tray.getByText('OCR: 1 page to go').waitFor();
    await button(/^Scan.pdf 1 page · \d+ kB/).waitFor();
    await button('p. 1', await ask('ferry')).click();
    await expectText(panel.locator('mark')).toBe('The ferry leaves at noon');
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

  test('marks the quoted words on the picture and brings them into view, and a zoom keeps its place', async ({
    visitor,
  }) => {
    const { page, attach, ask, button, panel } = visitor;
    await page.setViewportSize({ width: 1400, height: 500 });
    const lines = range(1, 58).map((line) => (line === 56 ? 'The pilot boards at the outer buoy.' : `Entry ${line}.`));
    const file = fileOf('Log.pdf', buildPdf([{ texts: linesFrom(lines.join('\n')) }]));
    const [form] = await Promise.all([page.waitForResponse((response) => response.status() === 201), attach(file)]);
    script.push({ text: `A pilot boards at the outer buoy [p. 1](upload:${(await form.json()).uploadId}#page=1).` });
    await button('p. 1', await ask('Where?')).click();

    const mark = panel.getByTitle('pilot boards at the outer buoy.');
    const centre = async () => {
      const { x, y, width, height } = (await mark.boundingBox())!;
      return { x: x + width / 2, y: y + height / 2, width };
    };
    await expect.poll(async () => (await centre()).y).toSatisfy((y) => y > 200 && y < 500);
    const before = await centre();
    await page.mouse.click(before.x, before.y);
    const after = await centre();
    expect(after.width).toBeGreaterThan(1.5 * before.width);
    expect(Math.hypot(after.x - before.x, after.y - before.y)).toBeLessThan(30);

    await button('Text').click();
    await expectText(panel.locator('mark')).toBe('pilot boards at the outer buoy');
    await expect.poll(async () => (await panel.locator('mark').boundingBox())!.y).toBeLessThan(500);
  });

  test("shows a Word file's own characters", async ({ visitor }) => {
    const { attach, ask, panel } = visitor;
    const lines = ['3. Rent', '7. Notice is a month', '12. Keys', 'The store is 2*3*4', '# of rooms', '_a_ [b](c) <i>'];
    await attach(fileOf('Lease.docx', makeDocx([{ heading: 'Terms' }, ...lines, '      Indented'])));
    await (await ask('notice')).locator('button.citation').click();
    await expectText(panel.locator('.sheet h3')).toBe('Terms');
    await expectText(panel.locator('.sheet p')).toContain(lines.join('\n'));
    await expectText(panel.locator('mark')).toContain('Notice is a month');
    await expectCount(panel.locator('pre, code, em, ol')).toBe(0);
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
    await expectText(panel.locator('mark')).toMatch(/^anchor <b>\s+340$/);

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

test("a file's outline has every heading, and a workbook lists its sheets", async ({ visitor }) => {
  const { attach, button, panel } = visitor;
  const rows = [
    ['item', 'price'],
    ['rope', 12],
    ['sail', 90],
  ];
  await attach(
    fileOf(
      'Rules.md',
      range(1, 60)
        .map((number) => `# Rule ${number}\n\nWords.\n\n`)
        .join(''),
    ),
    fileOf(
      'Stock.xlsx',
      makeXlsx([
        { name: 'North', rows },
        { name: 'South', rows },
      ]),
    ),
  );
  await button(/^Rules.md MD/).click();
  await expectCount(panel.getByRole('list', { name: 'Outline' }).getByRole('listitem')).toBe(60);
  await button(/^Stock.xlsx XLSX/).click();
  await expectText(panel.getByRole('listitem')).toBe('North\n2 rows\nSouth\n2 rows');
});
