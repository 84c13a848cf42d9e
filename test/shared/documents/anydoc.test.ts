import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openContainer } from '../../../shared/documents/container.ts';
import { imageSourceOf } from '../../../shared/documents/formats.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { makePng } from '../../support/images.ts';
import { fixture, openDocument, zipOf } from '../../support/old-formats.ts';
import { readFile, textOfFile } from './read-file.ts';

const RTF = readFileSync(new URL('../../fixtures/terms.rtf', import.meta.url));
const PNG = await makePng(400, 300);

const style = (name: string, properties: string, family = 'text') =>
  `<style:style style:name="${name}" style:family="${family}"><style:${family}-properties ${properties}/></style:style>`;
const span = (name: string, text: string) => `<text:span text:style-name="${name}">${text}</text:span>`;
const frame = (x: number, y: number, text: string, more = '') =>
  `<draw:frame svg:x="${x}cm" svg:y="${y}cm" svg:width="5cm" svg:height="1cm" ${more}><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;

const DECK = openDocument(
  'presentation',
  `<draw:page>${frame(1, 9, 'Refund', 'draw:id="b"')}${frame(1, 5, 'Intake', 'draw:id="a"')}${frame(1, 1, 'Claims', 'presentation:class="title"')}` +
    '<draw:connector draw:start-shape="a" draw:end-shape="b"/></draw:page><draw:page/>' +
    `<draw:page draw:style-name="off">${frame(1, 1, 'Old prices')}</draw:page>`,
  style('off', 'presentation:visibility="hidden"', 'drawing-page'),
);

const book = (more = {}) =>
  zipOf({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml':
      '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
    'a.opf':
      '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="c" href="c.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="c"/></spine></package>',
    'c.xhtml':
      '<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>Cells</h1><p>There are 10<sup>6</sup>.</p></body></html>',
    ...more,
  });

describe('what anydoc would misread is marked or mended', () => {
  it('in RTF', async () => {
    const { text, sections } = await readFile(RTF);
    expect(text).toContain('The fee is ~~120~~ 145, due within ~~30~~{++75++} days.');
    expect(text).toContain('Add 50 μg to 10^6 cells[Hidden text:  and stir].');
    expect(text).toMatch(/tracked changes.*☑ Signed\s+\[Comment: Too soon\?\]/s);
    expect(sections.map(({ title }) => title)).toEqual(['Terms']);
  });

  it('in a .doc', async () => {
    const text = await textOfFile(fixture('terms.doc'));
    expect(text).toContain('The fee is ~~120~~ 145, due within ~~30~~75 days.');
    expect(text).toMatch(/Add 50 µg to 10⁶ cells +\./);
    expect(text).toContain('[Hidden text: and stir]');
    expect(text).not.toContain('Highlighted');
    expect(text).toMatch(/☑ Signed.*\[Comments: Too soon\?\].*has tracked changes/s);
  });

  it('in OpenDocument text, whose pictures can be drawn', async () => {
    const file = openDocument(
      'text',
      '<text:tracked-changes><text:changed-region text:id="d"><text:deletion><text:p>30</text:p></text:deletion></text:changed-region>' +
        '<text:changed-region text:id="i"><text:insertion/></text:changed-region></text:tracked-changes>' +
        '<text:p>Within <text:change text:change-id="d"/><text:change-start text:change-id="i"/>75<text:change-end text:change-id="i"/> days' +
        '<office:annotation><dc:creator>Ada</dc:creator><text:p>A &amp; B?</text:p></office:annotation></text:p>' +
        `<text:p>50 ${span('sym', 'm')}g &lt; 10${span('up', '6')}</text:p>` +
        '<text:p><draw:frame><draw:image xlink:href="Pictures/a.png"/></draw:frame></text:p>',
      style('sym', 'fo:font-family="Symbol"') + style('up', 'style:text-position="super 58%"'),
      { 'Pictures/a.png': PNG },
    );
    const { text, pages } = await readFile(file);
    expect(text).toContain('Within ~~30~~{++75++} days [Comment by Ada: A & B?]\n\n50 μg < 10^6\n\n[Image 1]');
    expect(pages[0]?.visual).toBe(true);
    expect(Buffer.from((await (await imageSourceOf('odt', file))(pages[0]!.images![0]!.name))!)).toEqual(PNG);
  });

  const choice = (name, value) => `<field:param field:name="${name}" field:value="${value}"/>`;
  const field = (type, inner) =>
    `<field:fieldmark field:type="vnd.oasis.opendocument.field.${type}">${inner}</field:fieldmark>`;
  const rtfField = (type, data) => String.raw`{\field{\*\fldinst ${type} {\*\formfield${data}}}{\fldrslt }}`;

  it.each([
    ['a .doc', fixture('form.doc')],
    [
      'RTF',
      String.raw`{\rtf1\pard ${rtfField('FORMCHECKBOX', String.raw`\ffres1`)} Gift ${rtfField('FORMCHECKBOX', String.raw`\ffres25\ffdefres0`)} Fragile\par Size: ${rtfField('FORMDROPDOWN', String.raw`\ffres1{\*\ffl Small}{\*\ffl Large}`)}\par}`,
    ],
    [
      'OpenDocument text that came from Word',
      openDocument(
        'text',
        `<text:p>${field('FORMCHECKBOX', choice('Checkbox_Checked', true))} Gift ${field('FORMCHECKBOX', '')} Fragile</text:p>` +
          `<text:p>Size: ${field('FORMDROPDOWN', choice('Dropdown_ListEntry', 'Small') + choice('Dropdown_ListEntry', 'Large') + choice('Dropdown_Selected', 1))}</text:p>`,
      ),
    ],
    [
      'OpenDocument text with controls',
      openDocument(
        'text',
        '<office:forms><form:form><form:checkbox form:id="a" form:label="Gift" form:current-state="checked"/><form:checkbox form:id="b" form:label="Fragile"/><form:text form:id="c" form:current-value="Large"/></form:form></office:forms>' +
          '<text:p><draw:control draw:control="a"/><draw:control draw:control="b"/></text:p><text:p>Size: <draw:control draw:control="c"/></text:p>',
      ),
    ],
  ])('in a form in %s', async (_, file) => {
    expect(await textOfFile(file)).toContain('☒ Gift ☐ Fragile\n\nSize: Large');
  });

  it('in an equation, and in raised letters and lowered digits', async () => {
    expect(await textOfFile(fixture('form.doc'))).toMatch(/Rate \[Object].*read as ordinary characters/s);
    expect(await textOfFile(String.raw`{\rtf1\pard log{\sub 2}8 and 2{\super n} on the 2{\super nd}\par}`)).toBe(
      'log_(2)8 and 2^n on the 2nd',
    );
  });

  it('in a .doc that highlights', async () => {
    const container = await openContainer(fixture('terms.doc'));
    const main = container.stream('WordDocument')!;
    // The property that strikes 120 out becomes the one that highlights.
    main.set([0x0c, 0x2a, 7], main.indexOf(Buffer.from([0x37, 0x08, 1])));
    expect(await textOfFile(container.save())).toMatch(/\[Highlighted: "120"\].*listed at its end/s);
  });

  it('in the headers of RTF and OpenDocument text', async () => {
    expect(
      await textOfFile(
        String.raw`{\rtf1{\header\pard Draft\par}{\footerl\pard\par}\pard The fee is 9.{\footnote Net}\par}`,
      ),
    ).toBe('The fee is 9.[^1]\n\n[Page header: Draft]\n\n[^1]: Net');
    const styles =
      '<office:document-styles><style:header><text:p>Draft</text:p></style:header></office:document-styles>';
    const file = openDocument('text', '<text:p>The fee is 9.</text:p>', '', { 'styles.xml': styles });
    expect(await textOfFile(file)).toBe('[Page header: Draft]\n\nThe fee is 9.');
  });

  it('in OpenDocument text that is set in red', async () => {
    const file = openDocument(
      'text',
      `<text:p>It is ${span('red', 'late')}.</text:p>`,
      style('red', 'fo:color="#ff0000"'),
    );
    expect(await textOfFile(file)).toBe('It is ==late==🟥.');
  });

  it('in an EPUB with a style sheet', async () => {
    const body = '<p><mark>R&amp;D</mark> is <span class="late">late</span> by <span class="old">9</span> days.</p>';
    const text = await textOfFile(
      book({
        'c.xhtml': `<html xmlns="http://www.w3.org/1999/xhtml"><head><link rel="stylesheet" href="s.css"/></head><body>${body}</body></html>`,
        's.css': '.late { background: #f00 } .old { text-decoration: line-through }',
      }),
    );
    expect(text).toBe('==R&D== is ==late==🟥 by ~~9~~ days.');
  });

  const chapter = (body) =>
    `<html xmlns="http://www.w3.org/1999/xhtml"><head><link rel="stylesheet" href="s.css"/></head><body>${body}</body></html>`;
  const odtRow = (first, second, more = '') =>
    `<table:table-row><table:table-cell><text:p>${first}</text:p></table:table-cell><table:table-cell ${more}><text:p>${second}</text:p></table:table-cell></table:table-row>`;
  const palette = String.raw`{\colortbl;\red255\green0\blue0;\red0\green255\blue0;}`;

  it.each([
    [
      'RTF',
      String.raw`{\rtf1${palette}\trowd\cellx900\cellx1800\pard\intbl Site\cell State\cell\row\trowd\cellx900\clcbpat1\cellx1800\pard\intbl Quay\cell\cell\row}`,
    ],
    [
      'OpenDocument text',
      openDocument(
        'text',
        `<table:table>${odtRow('Site', 'State')}${odtRow('Quay', '', 'table:style-name="late"')}</table:table>`,
        style('late', 'fo:background-color="#ff0000"', 'table-cell'),
      ),
    ],
    [
      'an EPUB',
      book({
        'c.xhtml': chapter(
          '<table><tr><td>Site</td><td>State</td></tr><tr><td>Quay</td><td class="late"/></tr></table>',
        ),
        's.css': '.late { background: red }',
      }),
    ],
  ])('in a coloured cell of %s', async (_, file) => {
    expect(await textOfFile(file)).toContain('| Quay | 🟥 |');
  });

  it('in RTF that is red or highlighted', async () => {
    const file = String.raw`{\rtf1${palette}\pard It is {\cf1 late}, {\cf2 dear} and {\highlight2 paid}.\par}`;
    expect(await textOfFile(file)).toBe('It is ==late==🟥, ==dear==🟩 and ==paid==🟩.');
  });

  it('in an EPUB whose style sheet raises, strikes and sets symbols', async () => {
    const body = '<p>10<span class="a">3</span> of 5 <span class="b">m</span>g</p><div class="old"><p>Salt</p></div>';
    const css = '.a { vertical-align: super } .b { font-family: Symbol } .old p { text-decoration: line-through }';
    expect(await textOfFile(book({ 'c.xhtml': chapter(body), 's.css': css }))).toBe('10^3 of 5 μg\n\n~~Salt~~');
  });

  it.each([
    ['is only nudged, or is lowered', String.raw`Fee {\up2 500}, log{\dn6 2}8`, 'Fee 500, log_(2)8'],
    ['is white on a banner', String.raw`Up 1.\par\pard\cbpat2{\cf1 Down 2.}`, 'Up 1.\n\nDown 2.'],
    [
      'has saved its choice',
      String.raw`{\field{\*\fldinst FORMDROPDOWN{\*\formfield\ffres0{\*\ffl Net 30}}}{\fldrslt Net 30}}`,
      'Net 30',
    ],
  ])('in RTF that %s', async (_, body, expected) => {
    const colours = String.raw`{\colortbl;\red255\green255\blue255;\red0\green0\blue96;}`;
    expect(await textOfFile(String.raw`{\rtf1${colours}\pard ${body}\par}`)).toBe(expected);
  });

  it('in OpenDocument text that is set in white', async () => {
    const file = openDocument('text', `<text:p>Pay ${span('w', 'less')}</text:p>`, style('w', 'fo:color="#ffffff"'));
    expect(await textOfFile(file)).toBe('Pay [White text: less]');
  });

  it('in an EPUB that hides text', async () => {
    const body = '<p>Use display:none <span class="key">A</span> <b hidden="">B</b> <i style="display: none">C</i></p>';
    expect(await textOfFile(book({ 'c.xhtml': chapter(body), 's.css': '.key { display: none }' }))).toBe(
      'Use display:none [Hidden text: A] [Hidden text: B] [Hidden text: C]',
    );
  });

  it('in an EPUB', async () => {
    expect(await textOfFile(book())).toBe('# Cells\n\nThere are 10^6.');
  });
});

it('reads an OpenDocument deck slide by slide, in the order of its layout', async () => {
  const { unit, pages, sections } = await readFile(DECK);
  expect([unit, sections]).toEqual(['slide', [{ title: 'Claims', page: 1, level: 1 }]]);
  expect(pages.map(({ text }) => text.split('\n\n'))).toEqual([
    ['## Claims', 'Intake', 'Refund', '[Line from "Intake" to "Refund"]'],
    [''],
    ['[Hidden slide]', 'Old prices'],
  ]);
});

it('gives the colours of the labels on an OpenDocument slide, and the direction of its arrows', async () => {
  const label = (id, text) =>
    `<draw:frame draw:id="${id}"><draw:text-box><text:p>${span(id, text)}</text:p></draw:text-box></draw:frame>`;
  const arrow = '<draw:connector draw:style-name="back" draw:start-shape="a" draw:end-shape="b"/>';
  const styles =
    style('a', 'fo:color="#00b050"') +
    style('b', 'fo:color="#c00000"') +
    '<style:style style:name="back"><style:graphic-properties draw:marker-start="Arrow"/></style:style>';
  const deck = openDocument(
    'presentation',
    `<draw:page>${label('a', 'Bill') + label('b', 'Ship') + arrow}</draw:page>`,
    styles,
  );
  expect(await textOfFile(deck)).toMatch(/Bill\s+🟩\s+Ship\s+🟥\s+\[Arrow from "Ship" to "Bill"]/);
});

it('reads a .ppt slide by slide, and says what that leaves out', async () => {
  const { unit, pages } = await readFile(fixture('deck.ppt'));
  expect(unit).toBe('slide');
  expect(pages.map(({ text }) => text.split('[Not kept of a .ppt')[0]?.trim())).toEqual([
    'Refund\n\nIntake\n\nClaims',
    '',
    '[Hidden slide]\n\nOld prices',
  ]);
});

it('keeps the raised figures and symbols of a .ppt', async () => {
  expect(await textOfFile(fixture('dose.ppt'))).toContain('Count 10⁶ at 50 μg');
});

it('reads a .ppt that has lost its list of slides, and says so', async () => {
  const container = await openContainer(fixture('deck.ppt'));
  container.stream('Current User')?.writeUInt32LE(0xffffff, 16);
  expect(await textOfFile(container.save())).toMatch(/Intake.*Old prices.*without slide numbers/s);
});

async function docWith(offset: number, value: number) {
  const container = await openContainer(fixture('terms.doc'));
  container.stream('WordDocument')?.writeUInt16LE(value, offset);
  return container.save();
}

it.each([
  ['a locked .doc', await docWith(0x0a, 0x1300), 'password_protected'],
  ['a .doc of Word 95', await docWith(0x02, 0x68), 'unsupported_format'],
  [
    'a locked .odt',
    openDocument('text', '', '', { 'META-INF/manifest.xml': '<manifest:encryption-data/>' }),
    'password_protected',
  ],
  ['a book with DRM', book({ 'META-INF/encryption.xml': '<CipherReference URI="c.xhtml"/>' }), 'password_protected'],
  ['an RTF that was cut short', RTF.subarray(0, 150), 'broken_file'],
  ['a deck that was cut short', DECK.subarray(0, 500), 'broken_file'],
  ['an empty text', openDocument('text', ''), 'empty_file'],
])('refuses %s', async (_, bytes, code) => {
  await expect(readFile(bytes)).rejects.toMatchObject({ code });
});

it('refuses a book that unzips to too much, before it unzips any', async () => {
  const limit = vi.spyOn(LIMITS, 'unzippedBytes', 'get').mockReturnValue(100);
  onTestFinished(() => limit.mockRestore());
  await expect(readFile(book())).rejects.toMatchObject({ code: 'file_too_large' });
});
