import { utils, write } from '@e965/xlsx';
import { expect, it } from 'vitest';
import {
  imagePart,
  makeDocx,
  makeXlsx,
  wordParagraph as p,
  placedShape,
  wordRun as r,
  wordPart,
  wordPicture,
} from '../../../support/office.ts';
import { readFile, textOfFile } from '../read-file.ts';

const docx = (xml: string, ...related) => makeDocx([{ xml }], related);
const outlineOf = async (bytes) => (await readFile(bytes)).sections.map(({ level, title }) => `${level} ${title}`);
const styled = (text: string, id: string) => p(r(text), `<w:pStyle w:val="${id}"/>`);
const style = (id: string, inner: string) => `<w:style w:type="paragraph" w:styleId="${id}">${inner}</w:style>`;

it("finds headings in any language's styles, and in styles based on them", async () => {
  const styles = wordPart(
    'styles',
    style('berschrift1', '<w:name w:val="heading 1"/>') +
      style('Klausel', '<w:name w:val="Klausel"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr>') +
      style('Anhang', '<w:basedOn w:val="berschrift1"/>') +
      style('Inhalt', '<w:basedOn w:val="berschrift1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>') +
      style('Kreis', '<w:basedOn w:val="Kreis"/>'),
  );
  const body = ['Inhalt', 'berschrift1', 'Klausel', 'Anhang', 'Kreis'].map((id) => styled(id, id)).join('');
  expect(await outlineOf(docx(body, styles))).toEqual(['1 berschrift1', '2 Klausel', '1 Anhang']);
});

it('finds headings by size and weight where no style marks them', async () => {
  const prose = p(r('Note: ', '<w:b/>') + r('the tenant pays the rent on the first day of each month.'));
  const body =
    p(r('Lease', '<w:sz w:val="32"/>')) + prose + p(r('Rent', '<w:b/>')) + prose + p(r('No', '<w:b w:val="0"/>'));
  expect(await outlineOf(docx(body))).toEqual(['1 Lease', '2 Rent']);
});

it('numbers clauses as Word prints them, across other text and with restarts', async () => {
  const level = (at: number, format: string, text: string) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const levels =
    level(0, 'upperRoman', 'Article %1') +
    level(1, 'decimal', '%1.%2') +
    level(2, 'lowerLetter', '(%3)') +
    level(3, 'bullet', 'o');
  const numbering = wordPart(
    'numbering',
    `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
     <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>`,
  );
  const item = (at: number, list = 1) =>
    p(r('x'), `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr>`);
  const body = [item(0), item(1), item(2), item(0, 0), item(2), item(3), item(0), item(1), item(0, 2), item(0, 2)];
  const lines = (await textOfFile(docx(body.join(''), numbering))).split(/\n+ */);
  expect(lines).toEqual([
    'Article I x',
    'I.1 x',
    '(a) x',
    'x',
    '(b) x',
    '- x',
    'Article II x',
    'II.1 x',
    'Article IX x',
    'Article X x',
  ]);
});

const deleted = (text: string) => `<w:del w:author="Ada"><w:r><w:delText>${text}</w:delText></w:r></w:del>`;
const blocksOf = async (bytes) => (await textOfFile(bytes)).split('\n\n');

it('marks what tracked changes insert, and notes what they delete', async () => {
  const lead = 'From the first day of the coming year the rent is ';
  const changed = `${r(lead)}${deleted('800')}<w:ins w:author="Bo">${r('9')}${r('00')}</w:ins>`;
  const joinsNext = '<w:rPr><w:del/></w:rPr>';
  const deletedRow = `<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>${p(r('gone'))}</w:tc></w:tr></w:tbl>`;
  const body = p(deleted('No pets.'), joinsNext) + p(changed, joinsNext) + p(r(' a month.')) + deletedRow;
  expect(await blocksOf(docx(body))).toEqual([
    '[Tracked change by Ada, not yet accepted: ~~No pets.~~]',
    `${lead}{++900++} a month.`,
    '[Tracked change by Ada, Bo, not yet accepted: …the coming year the rent is ~~800~~{++900++} a month.]',
    '[Tracked change, not yet accepted: ~~gone~~]',
  ]);
});

it("quotes a comment's passage, across paragraphs too, and says that it is resolved", async () => {
  const bytes = docx(
    p(`${r('Pay ')}<w:commentRangeStart w:id="1"/>${r('in May.')}`) +
      p(`${r('Or')}<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>${r(' later.')}`),
    wordPart('comments', `<w:comment w:id="1"><w:p w14:paraId="A1">${r('Why?')}</w:p></w:comment>`),
    wordPart('commentsExtended', '<w15:commentEx w15:paraId="A1" w15:done="1"/>'),
  );
  expect((await blocksOf(bytes)).at(-1)).toBe('[Comment on "in May. Or": Why? (resolved)]');
});

it('takes strike-through and symbols from styles, unless a run turns them off', async () => {
  const styles = wordPart(
    'styles',
    style('Old', '<w:rPr><w:strike/></w:rPr>') + style('Greek', '<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr>'),
  );
  const runs = r('5 ') + r('W', '<w:rStyle w:val="Greek"/>') + r(' kept', '<w:strike w:val="0"/>');
  expect(await textOfFile(docx(p(runs, '<w:pStyle w:val="Old"/>'), styles))).toBe('~~5 Ω~~ kept');
});

it('keeps the bullets of a checklist, and no others', async () => {
  const levels = ['\uf0fe', '\uf0a8', '\uf0a7'].map(
    (bullet, at) =>
      `<w:lvl w:ilvl="${at}"><w:numFmt w:val="bullet"/><w:lvlText w:val="${bullet}"/><w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl>`,
  );
  const scheme = `<w:abstractNum w:abstractNumId="0">${levels.join('')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
  const items = levels.map((_, at) => p(r('x'), `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`));
  expect(await blocksOf(docx(items.join(''), wordPart('numbering', scheme)))).toEqual(['- ☑ x', '  - ☐ x', '    - x']);
});

it('notes where its images are, how they are cropped and turned, and takes an icon for decoration', async () => {
  const body =
    p(wordPicture('a', 4, '<a:srcRect l="25000" b="-500"/><a:xfrm rot="-5400000"/>')) + p(wordPicture('b', 0.2));
  const { pages } = await readFile(docx(body, imagePart('a', Buffer.of(1)), imagePart('b', Buffer.of(2))));
  const images = [
    { number: 1, name: 'media/a.png', crop: [0.25, 0, 0, 0], turn: 270 },
    { number: 2, name: 'media/b.png', decoration: true },
  ];
  expect(pages).toEqual([{ text: '[Image 1]\n\n[Image 2]', visual: true, images }]);
});

it('reads an embedded workbook, and marks an object that it cannot read', async () => {
  const object = (id: string) =>
    p(`<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.12" r:id="${id}"/></w:object></w:r>`);
  const part = (id: string, bytes) => ({ id, type: 'package', path: `word/embeddings/${id}.xlsx`, bytes });
  const workbook = makeXlsx([{ name: 'S', rows: [['Cost'], [8]] }]);
  expect(await textOfFile(docx(object('a') + object('b'), part('a', workbook), part('b', Buffer.of(1))))).toBe(
    '[Embedded workbook]\n\nSheet: S\n\n| Cost |\n|---|\n| 8 |\n\n[Embedded object that was not read: Excel.Sheet.12]',
  );
});

it('reads a workbook that is embedded in the old form', async () => {
  const bytes = write(utils.book_new(utils.aoa_to_sheet([['Cost'], [8]])), { type: 'buffer', bookType: 'xls' });
  const part = { id: 'a', type: 'oleObject', path: 'word/embeddings/oleObject1.bin', bytes };
  expect(await textOfFile(docx(p('<w:object><o:OLEObject r:id="a"/></w:object>'), part))).toContain(
    '| Cost |\n|---|\n| 8 |',
  );
});

it('gives a watermark', async () => {
  const header = wordPart('header', p('<w:r><w:pict><v:textpath string="DRAFT"/></w:pict></w:r>'), 'hdr');
  expect(await blocksOf(docx(p(r('Lease')), header))).toEqual(['[Watermark: DRAFT]', 'Lease']);
});

it('puts notes, comments and links after their paragraph, and headers before all', async () => {
  const marks = '<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="7"/></w:r>';
  const bytes = docx(
    p(`<w:hyperlink r:id="site">${r('Rent')}</w:hyperlink>${marks}`) + p(r('Next')),
    wordPart('footnotes', `<w:footnote w:id="7">${p(r('In crowns.'))}</w:footnote>`),
    wordPart('comments', `<w:comment w:id="7" w:author="Ada">${p(r('Too high?'))}</w:comment>`),
    wordPart('header', p(r('Draft')), 'hdr'),
    { id: 'site', type: 'hyperlink', path: 'https://example.org/rent' },
  );
  expect((await textOfFile(bytes)).split('\n\n')).toEqual([
    '[Page header: Draft]',
    'Rent[^1]',
    '[Link: Rent → https://example.org/rent]',
    '[^1]: In crowns.',
    '[Comment by Ada: Too high?]',
    'Next',
  ]);
});

const box = `<w:txbxContent>${p(r('Boxed'))}</w:txbxContent>`;
const field = (code: string, result = '', data = '') =>
  `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar><w:instrText>${code}</w:instrText></w:r>${r(result)}<w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const raised = (text: string) => r(text, '<w:vertAlign w:val="superscript"/>');
const lowered = (text: string) => r(text, '<w:vertAlign w:val="subscript"/>');
const canvasShape = (text: string, left: number, preset?: string) =>
  placedShape('', [left, 0, 1, 1], preset)
    .replace('</p:sp>', `<w:txbxContent>${p(r(text))}</w:txbxContent></p:sp>`)
    .replaceAll(/p:sp\b/g, 'wps:wsp');
const math = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`;

it.each([
  [
    'a text box, once',
    `<mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent>`,
    'Boxed',
  ],
  ['a content control', `<w:sdt><w:sdtContent>${r('Filled in')}</w:sdtContent></w:sdt>`, 'Filled in'],
  ["a field's result", `<w:r><w:instrText>DATE</w:instrText></w:r>${r('1 May')}`, '1 May'],
  ['a power', r('10') + r('6', '<w:vertAlign w:val="superscript"/>'), '10^6'],
  ['a power that a converter raised', r('10') + r('6', '<w:position w:val="8"/>'), '10^6'],
  [
    'hidden and struck text',
    r('secret', '<w:vanish/>') + r('ol', '<w:strike/>') + r('d', '<w:strike/>'),
    '~~old~~\n\n[Hidden text: secret]',
  ],
  ['text that is struck out twice', r('old', '<w:dstrike/>'), '~~old~~'],
  ['a symbol', '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', '≥'],
  ['an equation', `<m:oMath><m:f><m:num>${math('a+b')}</m:num><m:den>${math('2')}</m:den></m:f></m:oMath>`, '(a+b)/2'],
  [
    'a power in several runs, and an ordinal',
    r('10') + raised('−') + raised('6') + r(' 2') + raised('n+1') + r(' 4') + raised('th'),
    '10^−6 2^(n+1) 4th',
  ],
  ['lowered digits', r('H') + lowered('2') + r('O log') + lowered('2') + r('8'), 'H2O log_(2)8'],
  ['a run in the Symbol font', r('50 ') + r('m', '<w:rFonts w:ascii="Symbol"/>') + r('g'), '50 μg'],
  ['boxes in Wingdings', r('\uf0fe o', '<w:rFonts w:ascii="Wingdings"/>'), '☑ ☐'],
  [
    'red letters, but not those that pass for black',
    r('a', '<w:color w:val="FF0000"/>') + r(' b', '<w:color w:val="333333"/>'),
    '==a==🟥 b',
  ],
  ['a symbol in a field', field('SYMBOL 109 \\f "Symbol"'), 'μ'],
  [
    'highlights',
    r('a ', '<w:highlight w:val="yellow"/>') + r('b', '<w:shd w:fill="FF0000"/>') + r(' c', '<w:shd w:fill="F2F2F2"/>'),
    '==a== ==b==🟥 ==c==⬜',
  ],
  ['an old tick box', field('FORMCHECKBOX', '', '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), '☒'],
  [
    'an old drop-down list',
    field(
      'FORMDROPDOWN',
      '',
      '<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>',
    ),
    'B',
  ],
  [
    'a link in a field',
    field(' HYPERLINK "https://example.org" \\l "top"', 'here'),
    'here\n\n[Link: here → https://example.org#top]',
  ],
  ['a link within the file', field('HYPERLINK \\l "_Toc1"', 'Rent'), 'Rent'],
  [
    'a canvas with an arrow',
    `<w:drawing><wpc:wpc>${canvasShape('B', 2) + canvasShape('', 1, 'rightArrow') + canvasShape('A', 0)}</wpc:wpc></w:drawing>`,
    'A\n\nB\n\n[Arrows and lines]\n- A → B',
  ],
  [
    'a picture that is only linked to',
    '<w:drawing><wp:docPr descr="The garden"/><pic:blipFill/></w:drawing>',
    '[Image that cannot be shown: The garden]',
  ],
])('reads %s', async (_, runs, text) => {
  expect(await textOfFile(docx(p(runs)))).toBe(text);
});

it('keeps merged cells in their columns', async () => {
  const cell = (text: string, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${p(r(text))}</w:tc>`;
  const rows = [
    cell('Place', '<w:gridSpan w:val="2"/>') + cell('Rent'),
    cell('Oslo', '<w:vMerge w:val="restart"/>') + cell('East') + cell('9'),
    cell('', '<w:vMerge/>') + cell('West') + cell('10'),
  ];
  expect(await textOfFile(docx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`))).toBe(
    '| Place |  | Rent |\n|---|---|---|\n| Oslo | East | 9 |\n| Oslo | West | 10 |',
  );
});

it('reads Strict OOXML, whose relationships have other names', async () => {
  const strict = makeDocx([{ heading: 'Lease' }], [], 'http://purl.oclc.org/ooxml/officeDocument/relationships');
  expect(await textOfFile(strict)).toBe('# Lease');
});

/** The file with another unzipped size for its document in the zip's directory. */
function declaring(size: number): Buffer {
  const bytes = makeDocx(['Rent. '.repeat(1000)]);
  bytes.writeUInt32LE(size, bytes.lastIndexOf('word/document.xml') - 22);
  return bytes;
}

it.each([
  ['would unzip past the limit', declaring(1.1e9), 'file_too_large', /1 GB/],
  ['understates its unzipped size', declaring(100), 'file_too_large', /more than it declares.*1 GB/],
  ['is nested past the limit', docx('<w:sdt>'.repeat(300)), 'file_too_large', /256 levels/],
  ['ends in the middle', docx(`${p(r('a'))}<!--`), 'broken_file', /damaged/],
  ['leaves its content for Word to convert', docx('', wordPart('aFChunk', '')), 'unsupported_format', /save it again/],
])('refuses a file that %s', async (_, bytes, code, message) => {
  await expect(readFile(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

it('gives the words of a metafile, which it cannot draw', async () => {
  const drawn = (text: string, x: number, y: number) => {
    const record = Buffer.alloc(76 + 6 * text.length);
    const fields = { 0: 84, 4: record.length, 36: x, 40: y, 44: text.length, 48: 76 + 4 * text.length, 72: 76 };
    for (const [offset, value] of Object.entries(fields)) record.writeInt32LE(value, Number(offset));
    for (const index of text.split('').keys()) record.writeInt32LE(10, 76 + 4 * index);
    record.write(text, fields[48], 'utf16le');
    return record;
  };
  const bytes = Buffer.concat([drawn('Re', 0, 0), drawn('nt', 20, 0), drawn('900', 90, 0), drawn('Fee', 0, 20)]);
  expect(await textOfFile(docx(p(wordPicture('a')), { id: 'a', type: 'image', path: 'word/a.emf', bytes }))).toBe(
    '[Image that cannot be shown]\n\n[Its words, without their layout]\nRent | 900\nFee',
  );
});
