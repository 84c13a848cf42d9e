import sharp from 'sharp';
import { expect, it, onTestFinished, vi } from 'vitest';
import { imageSourceOf } from '../../../shared/documents/formats.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { range } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { makeDocx } from '../../support/office.ts';
import { attached, compoundFile, makeEml, zipOf } from '../../support/old-formats.ts';
import { makePdf } from '../../support/pdf.ts';
import { readFile, textOfFile } from './read-file.ts';

const plain = (text: string) => ({ type: 'text/plain; charset=utf-8', content: text });

it('reads a mail with its images, and then each attachment as an upload would be read', async () => {
  const mail = makeEml([
    { type: 'text/html; charset=utf-8', content: '<p>Now <s>£2,000</s> £2,340.</p><img src="cid:shot" alt="Fault">' },
    { type: 'image/png', content: await makePng(400, 300), headers: 'Content-ID: <shot>\r\n' },
    attached('terms.pdf', makePdf(['First leaf', 'Second leaf'])),
    attached('parts.csv', 'Part,Price\nShelf,48'),
    attached('photos.zip', zipOf({ 'a.txt': 'a' })),
    attached('old.eml', makeEml([plain('See below.'), attached('note.docx', makeDocx(['Deep inside']))], 'Earlier')),
  ]);
  const { pages, sections, tables, sheets } = await readFile(mail, 'kiln.eml');
  expect(pages[0]).toMatchObject({ visual: true });
  expect(pages[0]?.text).toMatch(
    /^# Kiln\s+From: Ada <ada@example.com>.*"photos.zip" \[Not read.*Unpack.*Now ~~£2,000~~ £2,340\.\s+\[Image 1: Fault\]$/s,
  );
  expect(pages[2]?.text).toBe('[Attachment "terms.pdf", page 2 of 2]\nSecond leaf');
  expect(pages.at(-1)?.text).toMatch(/"old.eml".*"note.docx".*Deep inside/s);
  expect(sections).toContainEqual({ title: 'Attachment: parts.csv', page: 4, level: 1 });
  expect([tables, sheets]).toMatchObject([[{ name: 'parts.csv', rows: [['Shelf', '48']] }], [{ page: 4 }]]);

  const source = await imageSourceOf('eml', mail);
  const heightOn = async (page: number) =>
    (await sharp(await source(pages[page - 1]!.images![0]!.name)).metadata()).height;
  expect([await heightOn(1), await heightOn(3)]).toEqual([300, 2400]);
});

it('stops at mails that are attached one inside the other without end, and says so', async () => {
  const nested = range(1, 7).reduce((inner) => makeEml([attached('inner.eml', inner)]), makeEml([plain('Core')]));
  const text = await textOfFile(nested, 'a.eml');
  expect(text).toContain('past the limit of 5 levels');
  expect(text).not.toContain('Core');
});

it('leaves out an attachment that would take the mail past the limit on pages, and says so', async () => {
  const limit = vi.spyOn(LIMITS, 'pages', 'get').mockReturnValue(3);
  onTestFinished(() => limit.mockRestore());
  const twoParts = 'word '.repeat(1000);
  const { pages } = await readFile(makeEml([attached('a.txt', twoParts), attached('b.txt', twoParts)]), 'a.eml');
  expect(pages).toHaveLength(3);
  expect(pages[0]?.text).toMatch(/"a.txt"\nAttachment: "b.txt" \[Not read.*limit of 3 pages/);
});

it('refuses an encrypted mail', async () => {
  const mail = 'MIME-Version: 1.0\r\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\nMIAG';
  await expect(readFile(mail, 'a.eml')).rejects.toMatchObject({ code: 'password_protected' });
});

/** Outlook's header for RTF that it stores uncompressed. */
function storedRtf(rtf: string) {
  const header = Buffer.alloc(16);
  header.writeUInt32LE(rtf.length + 12);
  header.writeUInt32LE(rtf.length, 4);
  header.write('MELA', 8);
  return Buffer.concat([header, Buffer.from(rtf)]);
}

it("reads Outlook's .msg, with the formatting of its body and its attachments", async () => {
  const wide = (text: string) => Buffer.from(text, 'utf16le');
  const msg = compoundFile({
    '__properties_version1.0': Buffer.alloc(32),
    '__substg1.0_0037001E': Buffer.from('Grüße', 'latin1'),
    '__substg1.0_0C1A001F': wide('Ada'),
    '__substg1.0_1000001F': wide('Fee 120 145'),
    '__substg1.0_10090102': storedRtf(
      '{\\rtf1\\ansi\\ansicpg1252\\fromhtml1 Fee {\\*\\htmltag84 <s>}120{\\*\\htmltag92 </s>} 145}',
    ),
    '__recip_version1.0_#00000000/__substg1.0_3001001F': wide('Bo'),
    '__attach_version1.0_#00000000/__substg1.0_3707001F': wide('note.txt'),
    '__attach_version1.0_#00000000/__substg1.0_37010102': 'The key is under the mat.',
  });
  expect(await textOfFile(msg)).toMatch(/^# Grüße\s+From: Ada\nTo: Bo.*Fee ~~120~~ 145.*"note.txt".*under the mat/s);
});

it('keeps the euro sign and the dashes of a mail in Windows-1252', async () => {
  const content = Buffer.from('700 \x80 \x96 net', 'latin1');
  expect(await textOfFile(makeEml([{ type: 'text/plain; charset=windows-1252', content }]))).toContain('700 € – net');
});

it('applies the style sheets of a page that is saved in one file', async () => {
  const text = await textOfFile(
    makeEml([
      { type: 'text/html', content: '<link rel=stylesheet href="cid:a"><span class=x1>80</span> 65' },
      { type: 'text/css', content: '.x1 { text-decoration: line-through }' },
    ]),
  );
  expect(text).toMatch(/\n~~80~~ 65$/);
  expect(text).not.toMatch(/Attachment|Not kept/);
});
