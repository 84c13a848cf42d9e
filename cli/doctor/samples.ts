// The files that the doctor uploads. Each holds something drawn by chance, so that a model cannot guess the answer.
import { randomInt } from 'node:crypto';
import sharp from 'sharp';

const PAGES = 8;
const LINES = 40;
export const FACT_PAGE = 3;

const COLOURS = {
  red: '#e00000',
  green: '#00a000',
  blue: '#0030e0',
  yellow: '#ffe800',
  black: '#000',
  purple: '#9000c0',
};

/** The smallest PDF that has these lines on its pages. They must be ASCII, without brackets. */
function pdfOf(pages: string[][]): Buffer {
  const pageRefs = pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pageRefs}]/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((lines, index) => {
      const text = `BT /F 11 Tf 14 TL 60 690 Td ${lines.map((line) => `(${line})'`).join(' ')} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/Contents ${5 + index * 2} 0 R>>`,
        `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`,
  );
}

/** A log of about 6,000 tokens, which is more than any model needs before it caches a prompt. */
export function sampleDocument() {
  const code = String(randomInt(100_000, 1_000_000));
  const lineOf = (page: number, line: number) =>
    page === FACT_PAGE && line === LINES / 2
      ? `The code of the harbour gate is ${code}.`
      : `Crate ${page * LINES + line} was weighed by the clerk on duty, and then stored in shed ${line + 1}.`;
  const pages = Array.from({ length: PAGES }, (_, page) =>
    Array.from({ length: LINES }, (_, line) => lineOf(page + 1, line)),
  );
  return { bytes: pdfOf(pages), code, question: 'What is the code of the harbour gate? Cite the page.' };
}

/** Three stripes, with their colours from left to right. */
export async function samplePicture() {
  const left = Object.entries(COLOURS);
  const stripes = [0, 1, 2].flatMap(() => left.splice(randomInt(left.length), 1));
  const shapes = stripes.map(([, fill], index) => `<rect x="${index * 100}" width="100" height="200" fill="${fill}"/>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200">${shapes.join('')}</svg>`;
  return {
    bytes: await sharp(Buffer.from(svg)).png().toBuffer(),
    colours: stripes.map(([name]) => name),
    question: `Name the colours of this picture's three stripes from left to right, in English, and nothing else. Choose from ${Object.keys(COLOURS).join(', ')}.`,
  };
}

export const coloursIn = (answer: string): string[] => [
  ...new Set(answer.toLowerCase().match(new RegExp(`\\b(${Object.keys(COLOURS).join('|')})\\b`, 'g'))),
];
