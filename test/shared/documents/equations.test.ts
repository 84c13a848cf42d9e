import { expect, it } from 'vitest';
import { makeDocx, wordParagraph } from '../../support/office.ts';
import { textOfFile } from './read-file.ts';

const xmlOf = (content: string) => content.replace(/(?<=^|>)[^<]+(?=<(?!\/m:t>)|$)/g, '<m:r><m:t>$&</m:t></m:r>');
const m = (name: string, ...content: string[]) => `<m:${name}>${xmlOf(content.join(''))}</m:${name}>`;
const e = (...content: string[]) => m('e', ...content);
const over = (above: string, below: string) => m('f', m('num', above), m('den', below));
const power = (base: string, exponent: string) => m('sSup', e(base), m('sup', exponent));

it.each([
  [`2${over('1', '2')}`, '2 1/2'],
  [`${over('1', '2')}x`, '(1/2)x'],
  [over(over('a', 'b'), '2c'), '(a/b)/(2c)'],
  [over('(a)+(b)', '10'), '((a)+(b))/10'],
  [power(over('a', 'b'), '2'), '(a/b)^2'],
  [`${power('𝑥', '2')}3`, 'x^2 3'],
  [`x-${m('acc', m('accPr', '<m:chr m:val="̅"/>'), e('x'))}`, 'x-x̅'],
  [m('rad', m('deg', '3'), e('x+1')), '√[3](x+1)'],
  [m('d', m('dPr', '<m:sepChr m:val=","/>'), e('1'), e('2')), '(1,2)'],
  [m('d', e(m('m', m('mr', e('1'), e('2')), m('mr', e('3'), e('4'))))), '(1, 2; 3, 4)'],
  [m('eqArr', e('y&amp;=5'), e('2x=1')), 'y=5; 2x=1'],
  [m('nary', m('naryPr', '<m:chr m:val="∑"/>'), m('sub', 'i=1'), m('sup', 'n'), e('i')), '∑_(i=1)^n i'],
  [m('func', m('fName', power('sin', '2')), e('x')), 'sin^2 x'],
])("reads Word's equation %# as it is meant", async (equation, text) => {
  expect(await textOfFile(makeDocx([{ xml: wordParagraph(m('oMath', equation)) }]))).toBe(text);
});

it.each([
  ['<msup><mfrac><mi>a</mi><mi>b</mi></mfrac><mn>2</mn></msup>', '(a/b)^2'],
  ['<mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>', '2 1/2'],
  ['<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt>', '√(x+1)'],
  ['<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>', '1, 2; 3, 4'],
])('reads the MathML %s', async (math, text) => {
  expect(await textOfFile(`<p><math>${math}</math>`, 'page.html')).toBe(text);
});
