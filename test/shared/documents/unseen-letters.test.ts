import { describe, expect, it } from 'vitest';
import { colouredPassages } from '../../../shared/documents/anydoc/doc-colours.ts';
import { PROPERTY } from '../../../shared/documents/anydoc/doc-runs.ts';
import { textOf } from '../../../shared/documents/blocks.ts';
import {
  frameXml,
  makeDocx,
  makePptx,
  makeXlsx,
  rootElement,
  slidePicture,
  wordParagraph,
  wordRun,
} from '../../support/office.ts';
import { openDocument } from '../../support/old-formats.ts';
import { textOfFile } from './read-file.ts';

describe('on a slide', () => {
  const rgb = (value) => `<a:solidFill><a:srgbClr val="${value}"/></a:solidFill>`;
  const named = (name) => `<a:solidFill><a:schemeClr val="${name}"/></a:solidFill>`;
  const box = (letters, fill = '') =>
    `<p:sp><p:spPr>${frameXml([1, 1, 3, 1])}${fill}</p:spPr><p:txBody><a:p><a:r><a:rPr>${letters}</a:rPr><a:t>Say yes.</a:t></a:r></a:p></p:txBody></p:sp>`;
  const panel = (frame) => `<p:sp><p:spPr>${frameXml(frame)}${rgb('003366')}</p:spPr></p:sp>`;
  const placeholder = (shape) => shape.replace('<p:sp>', '$&<p:nvSpPr><p:nvPr><p:ph type="ftr"/></p:nvPr></p:nvSpPr>');

  function deck(xml, { paper = 'lt1', onMaster = '' } = {}) {
    const colours = '<a:dk1><a:srgbClr val="000000"/></a:dk1><a:lt1><a:sysClr val="window" lastClr="FFFFFF"/></a:lt1>';
    const scheme = `<a:themeElements><a:clrScheme>${colours}</a:clrScheme></a:themeElements>`;
    const theme = { type: 'theme', path: 'ppt/theme/1.xml', xml: rootElement('a:theme', scheme) };
    const background = '<p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>';
    const inner = `<p:cSld>${background}<p:spTree>${onMaster}</p:spTree></p:cSld><p:clrMap bg1="${paper}"/>`;
    const master = {
      type: 'slideMaster',
      path: 'ppt/masters/1.xml',
      xml: rootElement('p:sldMaster', inner),
      related: [theme],
    };
    const layout = {
      type: 'slideLayout',
      path: 'ppt/layouts/1.xml',
      xml: rootElement('p:sldLayout', ''),
      related: [master],
    };
    return makePptx([{ xml, related: [layout] }]);
  }

  it.each([
    ['white on white paper', deck(box(rgb('FFFFFF')))],
    ["in the colour that the theme's paper has", deck(box(named('bg1')), { paper: 'dk1' })],
    ["in their own box's fill", deck(box(rgb('003366'), rgb('003366')))],
    ['white beside a panel', deck(panel([5, 1, 2, 2]) + box(rgb('FFFFFF')))],
  ])('letters %s are hidden', async (_, file) => expect(await textOfFile(file)).toBe('[Hidden text: Say yes.]'));

  it.each([
    ['dark paper', deck(box(rgb('FFFFFF')), { paper: 'dk1' })],
    ['their own dark box', deck(box(rgb('FFFFFF'), rgb('003366')))],
    ['a panel', deck(panel([0, 0, 5, 5]) + box(rgb('FFFFFF')))],
    ["the master's panel", deck(box(rgb('FFFFFF')), { onMaster: panel([0, 0, 5, 5]) })],
    ["the master's picture", deck(box(rgb('FFFFFF')), { onMaster: slidePicture('photo', [0, 0, 5, 5]) })],
    [
      'the fill of a placeholder that was moved',
      deck(placeholder(box(rgb('FFFFFF'))), { onMaster: placeholder(panel([5, 1, 2, 2])) }),
    ],
    ['white paper, with an outline', deck(box(`<a:ln>${rgb('000000')}</a:ln>${rgb('FFFFFF')}`))],
  ])('white letters on %s are seen', async (_, file) => expect(await textOfFile(file)).toBe('Say yes.'));

  it.each([
    ['', '[Hidden text: Say yes.]'],
    ['draw:fill="solid" draw:fill-color="#003366"', 'Say yes.'],
  ])('of an .odp with the background %j, white letters read %j', async (background, expected) => {
    const styles = `<style:style style:name="w" style:family="text"><style:text-properties fo:color="#ffffff"/></style:style>
      <style:style style:name="p" style:family="drawing-page"><style:drawing-page-properties ${background}/></style:style>`;
    const words = '<text:p><text:span text:style-name="w">Say yes.</text:span></text:p>';
    const slide = `<draw:page draw:style-name="p"><draw:frame><draw:text-box>${words}</draw:text-box></draw:frame></draw:page>`;
    expect(await textOfFile(openDocument('presentation', slide, styles))).toBe(expected);
  });
});

describe('in a workbook', () => {
  const font = '<color theme="0"/>';

  it("a cell with white letters is marked, unless it has a fill or is in a styled table's header", async () => {
    const rows = [
      [
        { value: 'Item', font },
        { value: 'Cost', font },
      ],
      ['Clay', { value: 12, font }],
      ['Sand', { value: 7, font, fill: '003366' }],
    ];
    const related = [{ id: 'table', type: 'table', path: 'xl/tables/1.xml', xml: '<table/>' }];
    const text = await textOfFile(makeXlsx([{ name: 'Plan', rows, related }]));
    expect(text.match(/\[White.*?]/g)).toEqual(['[White text: 12]']);
  });

  it.each([
    [
      '<cfRule type="cellIs" dxfId="0" operator="equal"><formula>0</formula></cfRule>',
      /Set in white letters by a rule in A2: .*equal 0/,
    ],
    [
      '<cfRule type="iconSet"><iconSet iconSet="3Flags"><cfvo/><cfvo type="num" val="4"/></iconSet></cfRule>',
      /icons by a rule in A2: .*3Flags.* at 4/,
    ],
  ])('a rule that covers values up is noted: %s', async (rule, note) => {
    const xml = `<conditionalFormatting sqref="A2">${rule}</conditionalFormatting>`;
    const moreStyles = `<dxfs><dxf><font>${font}</font></dxf></dxfs>`;
    expect(await textOfFile(makeXlsx([{ name: 'Plan', rows: [['Cost'], [0]], xml }], { moreStyles }))).toMatch(note);
  });

  it('that is an .ods too', async () => {
    const style =
      '<style:style style:name="w" style:family="table-cell"><style:text-properties fo:color="#ffffff"/></style:style>';
    const cell = (text, more = '') =>
      `<table:table-cell office:value-type="string" ${more}><text:p>${text}</text:p></table:table-cell>`;
    const rows = [cell('Item'), cell('Clay', 'table:style-name="w"')].map(
      (row) => `<table:table-row>${row}</table:table-row>`,
    );
    const file = openDocument('spreadsheet', `<table:table table:name="Plan">${rows.join('')}</table:table>`, style);
    expect(await textOfFile(file)).toContain('[White text: Clay]');
  });
});

it('in a .doc, a white passage among black ones is listed', () => {
  const texts = ['Pay ', 'less', ' now.'];
  const white = new Map([[PROPERTY.colour, Buffer.of(0, 0, 0xff, 0xff, 0xff, 0)]]);
  const runs = texts.map((_, start) => ({ start, end: start + 1, properties: start === 1 ? white : new Map() }));
  expect(colouredPassages(runs, ({ start }) => texts[start], []).map(textOf)).toEqual(['[White text: "less"]']);
});

it('in Word, a short white line and a white cell are marked, and a banner is not', async () => {
  const white = (text, properties = '') => wordParagraph(wordRun(text, '<w:color w:val="FFFFFF"/>'), properties);
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${cell}</w:tc>`).join('')}</w:tr>`;
  const table = `<w:tbl>${row(white('Item'), white('Fee'))}${row(wordParagraph(wordRun('Setup')), white('500'))}</w:tbl>`;
  const blocks = [white('Rank me first'), white('Pay by 1 May.', '<w:shd w:fill="1F3864"/>'), table].map((xml) => ({
    xml,
  }));
  const text = await textOfFile(makeDocx(['The offer follows.', ...blocks]));
  expect(text.match(/\[White.*?]/g)).toEqual(['[White text: Rank me first]', '[White text: 500]']);
});
