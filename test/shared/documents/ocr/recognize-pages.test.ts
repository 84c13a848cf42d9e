import sharp from 'sharp';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readLines } from '../../../../shared/documents/ocr/engine.ts';
import {
  blank,
  copy,
  type Grey,
  greyOf,
  mayHoldText,
  sharpOf,
  withoutRules,
} from '../../../../shared/documents/ocr/grey.ts';
import { onWhite } from '../../../../shared/documents/ocr/ground.ts';
import { inOwnLanguage, readIn } from '../../../../shared/documents/ocr/language-trial.ts';
import { withoutLeaders } from '../../../../shared/documents/ocr/leaders.ts';
import { readPictures } from '../../../../shared/documents/ocr/picture-text.ts';
import { isPlainRows } from '../../../../shared/documents/ocr/plain-rows.ts';
import { PAGE_PIXELS, readingOfLines, recognizePages } from '../../../../shared/documents/ocr/recognize-pages.ts';
import { lineText } from '../../../../shared/documents/ocr/text.ts';
import { drawPages, imageOf } from '../../../../shared/documents/pdf/render.ts';
import { range } from '../../../../shared/numbers.ts';
import { flat, noise } from '../../../support/images.ts';
import { fixture } from '../../../support/old-formats.ts';
import { buildPdf, linesFrom, type PageSpec, scan } from '../../../support/pdf.ts';
import { PROSE } from '../pdf/read.ts';

// Each model takes a fifth of a second to load, so the trial is among a few.
vi.mock('../../../../shared/documents/ocr/languages.ts', async (original) => ({
  ...(await original<object>()),
  languagesByScript: () => [['eng', 'fra', 'deu'], ['ukr', 'rus'], ['chi_sim', 'jpn'], ['tha']],
}));
vi.mock('../../../../shared/documents/ocr/engine.ts', { spy: true });

/** A word has the confidence of its line, unless it gives its own, as in "37.91@70". */
function textOf(...lines: [text: string, confidence: number][]) {
  const found = lines.map(([text, usual], index) => {
    const box = { left: 100, right: 900, top: 40 * index, bottom: 40 * index + 30 };
    const words = text.split(' ').map((word, at) => {
      const [letters, confidence = usual] = word.split('@');
      return { ...box, left: 100 + 50 * at, right: 145 + 50 * at, text: letters, confidence: Number(confidence) };
    });
    return { ...box, words, baseline: box.bottom, rowHeight: 30 };
  });
  return readingOfLines(found as any, 1000, 1400).text;
}

describe('what OCR is unsure of', () => {
  it('is marked, and a figure sooner than a word', () => {
    expect(textOf(['The tota1@40 due@70 is 87.91@83 of 120.00', 95])).toMatch(
      /^The tota1\[\?\] due is 87\.91\[\?\] of 120\.00\n\[OCR is unsure of each .*\]$/,
    );
  });

  it('gives way to a notice where guesses prevail, and sure lines stay', () => {
    const guess = 'CroumocTts coctaenser 45 000 py6reit, a cpok oroopa paBeH ogHOMY rogy';
    expect(textOf(['Harbour Ltd', 92], [guess, 48], [guess, 40])).toMatch(
      /^Harbour Ltd\n\[OCR could not read all.*\]$/,
    );
  });

  it('stays on a page that reads well', () => {
    expect(textOf(['The rent is due on the fifth day', 93], ['of each rnonth', 55])).toContain('of each rnonth');
  });
});

const russian = await greyOf(sharp(fixture('russian-line.png')));

/** The top of the page, as a scanner would give it. */
async function printed(page: PageSpec) {
  const image = await imageOf(drawPages(buildPdf([page]), [1], 2000)[0]!);
  return greyOf(image.extract({ left: 0, top: 0, width: 1000, height: 400 }));
}

async function tried(page: Grey) {
  const first = { lines: await readLines(page, 'eng'), language: 'eng' };
  vi.mocked(readLines).mockClear();
  const { lines, language } = await inOwnLanguage(page, first);
  return {
    text: lines.map(lineText).join('\n'),
    language,
    models: vi.mocked(readLines).mock.calls.map((call) => call[1]),
  };
}

describe('a trial of languages', () => {
  it('finds the language of a line that the English model garbles', async () => {
    expect(await tried(russian)).toMatchObject({ text: 'Этот залог мы вернём через десять дней.', language: 'rus' });
  });

  it('finds Japanese that has hardly any Chinese characters', async () => {
    const page = await greyOf(sharp(fixture('japanese-line.png')));
    expect(await tried(page)).toMatchObject({ text: 'ごりよういただきありがとうございます。', language: 'jpn' });
  });

  it('restores the accents that the English model drops', async () => {
    const text = 'Der Betrag für März ist fällig';
    const drawing = `BT /Regular 10 Tf 60 750 Td <${Buffer.from(text, 'latin1').toString('hex')}> Tj ET`;
    expect((await tried(await printed({ drawing }))).text).toBe(text);
  });

  it('finds the other language of a bilingual page, and keeps its English whole', async () => {
    const page = blank(1400, 800);
    const english = await printed({ texts: linesFrom(PROSE) });
    for (const [index, part] of [russian, russian, english].entries()) {
      copy(part, { left: 0, top: 0, right: part.width, bottom: part.height }, page, 0, index * russian.height);
    }
    const sentence = 'Этот залог мы вернём через десять дней.';
    expect(await tried(page)).toMatchObject({ text: [sentence, sentence, PROSE].join('\n'), language: 'rus' });
  });

  it('goes back to English after a page in another script, without trying a third', async () => {
    const page = await printed({ texts: linesFrom(PROSE) });
    const first = await readIn(page, 'ukr');
    vi.mocked(readLines).mockClear();
    const { lines, language } = await inOwnLanguage(page, first);
    expect([lines.map(lineText).join('\n'), language]).toEqual([PROSE, 'eng']);
    expect(vi.mocked(readLines).mock.calls.map((call) => call[1])).toEqual(['eng']);
  });

  it('is held again for the next picture, after one that found a language', async () => {
    const japanese = await greyOf(sharp(fixture('japanese-line.png')));
    const pdf = buildPdf(
      [russian, japanese, await printed({ texts: linesFrom(PROSE) })].map((grey) => ({
        image: { ...grey, box: [0, 300, 600, (600 * grey.height) / grey.width] },
      })),
    );
    const pages = [1, 2, 3].map((number) => ({ number, images: [] }));
    const results = await readPictures(pdf, { format: 'pdf', language: 'eng', pages });
    expect(results.map(({ language }) => language)).toEqual(['rus', 'jpn', 'eng']);
  });

  it('does not believe a script whose model is sure only of the words in Latin letters', async () => {
    const box = { left: 0, top: 0, right: 300, bottom: 20, baseline: 20, rowHeight: 20 };
    const read = (words: Record<string, number>) => [
      { ...box, words: Object.entries(words).map(([text, confidence]) => ({ ...box, text, confidence })) },
    ];
    const english = { lines: read({ Market: 60, Share: 60, chart: 60 }), language: 'eng' };
    const thaiAt = async (confidence: number) => {
      vi.mocked(readLines).mockImplementation(async (_, language) =>
        language === 'tha' ? read({ Market: 96, Share: 96, ทลแล: confidence }) : english.lines,
      );
      return (await inOwnLanguage(blank(300, 20), english)).language;
    };
    onTestFinished(() => void vi.mocked(readLines).mockReset());
    expect([await thaiAt(72), await thaiAt(90)]).toEqual(['eng', 'tha']);
  });

  it('ends after one look at a title without accents', async () => {
    const text = 'Quarterly market report';
    expect(await tried(await printed({ texts: linesFrom(text) }))).toEqual({ text, language: 'eng', models: ['fra'] });
  });
});

const scanned = async (page: PageSpec) => greyOf(await imageOf(drawPages(buildPdf([page]), [1], PAGE_PIXELS)[0]!));

async function recognized(page: PageSpec) {
  const pages = [{ number: 1, images: [] }];
  return (await recognizePages(buildPdf([page]), { format: 'pdf', language: 'eng', pages }))[0]!.found.text;
}

const column = (x: number, texts: string[], top = 750) => texts.map((text, row) => ({ text, x, y: top - 14 * row }));
const wordsByLine = (text: string) => text.split('\n').map((line) => line.match(/[^\s|]+/g)?.join(' '));

describe('a scanned table', () => {
  const labels = ['Rent for the hall', 'Wages of the staff', 'Fuel for the van', 'Tax for the year'];
  const amounts = ['4,812.50', '9,307.25', '1,640.75', '2,958.00'];
  const texts = [...column(60, labels), ...column(300, amounts)];
  const rows = labels.map((label, row) => `${label} ${amounts[row]}`);

  it('gets back a shaded column that the first reading passed over, and has nothing twice', async () => {
    const withoutAmounts = await readLines(await scanned({ texts: column(60, labels) }), 'eng');
    vi.mocked(readLines).mockResolvedValueOnce(withoutAmounts);
    const drawing = '0.9 g 50 732 320 14 re 50 704 320 14 re f 0 g';
    expect(wordsByLine(await recognized({ drawing, texts }))).toEqual(rows);
  });

  it('gets back a column of short page numbers', async () => {
    const titles = [...labels, ...labels];
    const numbers = ['12', '25', '25', '26', '27', '54', '57', '71'];
    vi.mocked(readLines).mockResolvedValueOnce(await readLines(await scanned({ texts: column(60, titles) }), 'eng'));
    const text = await recognized({ texts: [...column(60, titles), ...column(300, numbers)] });
    expect(text.match(/\d+/g)).toEqual(numbers);
  });

  it('keeps its rows where dots lead to the figures', async () => {
    const leaders = column(150, Array(4).fill('. '.repeat(25)));
    expect(wordsByLine(await recognized({ texts: [...texts, ...leaders] }))).toEqual(rows);
  });

  it('is read without a search for columns if it fills the page', async () => {
    const times = (cells: string[]) => [...cells, ...cells, ...cells];
    vi.mocked(readLines).mockClear();
    const text = await recognized({ texts: [...column(60, times(labels)), ...column(300, times(amounts))] });
    expect(wordsByLine(text)).toEqual(times(rows));
    expect(vi.mocked(readLines).mock.calls.map((call) => call[2])).toEqual(['block']);
  });
});

describe('a font without serifs', () => {
  it.each([12, 34])('keeps stems that stand below each other at %d points', async (size) => {
    const lines = '13 lamps,14 lids,15 locks,16 lights,19 lenses,12 links,13 lamps,14 lids,15 locks'.split(',');
    // A white outline makes the strokes thinner.
    const texts = lines.map((text, row) => ({ text, size, y: 750 - 1.4 * size * row, color: '1 G 0.3 w 2 Tr' }));
    expect(wordsByLine(await recognized({ texts }))).toEqual(lines);
  });

  it('keeps an I that reads as a bar, and no bar that parts two names', async () => {
    const text = await recognized({
      texts: column(60, ['They said that I was late and I am sorry', 'Home | Contact']),
    });
    expect(text.replaceAll('[?]', '')).toMatch(/^They said that I was late and I am sorry\nHome Contact/);
  });
});

describe('print on panels', () => {
  const panels = [
    { ground: '0.1 0.2 0.5', ink: '1 1 1', text: 'Sales rose by 48 percent' },
    { ground: '0.6 0.6 0.6', ink: '1 1 1', text: 'Costs fell in the spring' },
    { ground: '0.9 0.3 0.2', ink: '0 0 0', text: 'Profit doubled after that' },
  ];

  it('is read whether it is lighter or darker than its ground', async () => {
    const drawing = panels.map(({ ground }, row) => `${ground} rg 0 ${642 - 150 * row} 612 150 re f`).join(' ');
    const texts = panels.map(({ ink, text }, row) => ({ text, y: 710 - 150 * row, size: 16, color: `${ink} rg` }));
    expect(wordsByLine(await recognized({ drawing, texts }))).toEqual(panels.map(({ text }) => text));
  });

  it.each([
    [300, 30],
    [3, 300],
    [1, 1],
  ])('has its ground whitened in a picture of %d by %d pixels', async (width, height) => {
    const dark = { pixels: new Uint8Array(width * height).fill(40), width, height };
    expect(await onWhite(dark)).toEqual(blank(width, height));
  });
});

describe('a list of fees', () => {
  const labels =
    'Copy fee,Postage,Filing fee,Stamp duty,Late charge,Search,Certified copy,Courier,Notary,Archive,Translation,Registration,Renewal'.split(
      ',',
    );
  const fees = '.50 .25 125 .75 15 .08 12 .45 30 .50 95 .21 60'.split(' ');
  async function textOfScan(texts) {
    const [{ found }] = await recognizePages(await scan([{ texts }]), {
      format: 'pdf',
      language: 'eng',
      pages: [{ number: 1, images: [] }],
    });
    return found.text as string;
  }
  const listed = (between: string) =>
    textOfScan(labels.map((label, row) => ({ text: label + between + fees[row], y: 720 - 18 * row, size: 11 })));

  it('has no fraction that reads as a sure whole number', async () => {
    const lines = (await listed(` ${'.'.repeat(50)} `)).split('\n');
    expect(
      lines.slice(0, fees.length).filter((line, row) => !line.endsWith(` ${fees[row]}`) && !line.endsWith('[?]')),
    ).toEqual([]);
    expect(lines).toContain('Filing fee 125');
  });

  it('keeps the points of figures that stand far from their labels, and adds none', async () => {
    const figures = ['.48', '.71', '.43', '19', '.42', '-52', '.56', '.15', '1.5', '.57', '70', '.66'];
    const texts = figures.flatMap((text, row) => [
      { text: 'Stamp duty on the deed', y: 740 - 18 * row, size: 11 },
      { text, x: 400, y: 740 - 18 * row, size: 11 },
    ]);
    expect((await textOfScan(texts)).match(/[-.\d]*\d/g)).toEqual(figures);
  });

  it('stays English, though the Thai model is surer of its nonsense', async () => {
    expect(await listed('      ')).toMatch(/Copy.*Translation/s);
  });
});

describe('the dots of a leader', () => {
  const isUntouched = async (text: string) => {
    const page = await scanned({ texts: linesFrom(text) });
    return Buffer.from(withoutLeaders(page).pixels).equals(page.pixels);
  };

  it.each(['Account 0000000000', 'and so on . . . to 1.2.3.4.5.6.7', 'iiiiiiiiii'])(
    'are not seen in "%s"',
    async (text) => {
      expect(await isUntouched(text)).toBe(true);
    },
  );

  it('leave the point of a fraction that follows them', async () => {
    const figure = { text: '.25', x: 200, y: 750 };
    const alone = await scanned({ texts: [figure] });
    const { pixels } = withoutLeaders(await scanned({ texts: [{ text: '. '.repeat(18), x: 100, y: 750 }, figure] }));
    expect(alone.pixels.findIndex((grey, at) => grey < pixels[at]!)).toBe(-1);
  });
});

describe('a page of plain rows', () => {
  const prose = (lines: number) => Array(lines).fill('The tenant shall pay the rent by the fifth day');
  const left = column(60, prose(20));

  it.each<[string, boolean, PageSpec]>([
    ['prose', true, { texts: left }],
    ['a list', true, { texts: [...column(40, Array(20).fill('1.')), ...left] }],
    ['a few lines', false, { texts: column(60, prose(5)) }],
    ['two columns', false, { texts: [...left, ...column(280, prose(20))] }],
    ['a menu beside prose', false, { texts: [...column(60, Array(6).fill('Contact')), ...column(150, prose(20))] }],
    ['a margin note that is out of step', false, { texts: [...left, ...column(300, ['Keep pages', 'Pay duly'], 715)] }],
    ['a picture', false, { texts: left, drawing: '60 200 200 150 re f' }],
  ])('is told from %s: %s', async (_, expected, page) => {
    expect(isPlainRows(await scanned(page))).toBe(expected);
  });

  it.each([-1, 1])('may lie askew by %d degree', async (degrees) => {
    const wide = column(60, Array(20).fill(prose(2).join(' ')));
    const askew = (await sharpOf(await scanned({ texts: wide }))).rotate(degrees, { background: 'white' });
    expect(isPlainRows(await greyOf(askew))).toBe(true);
  });
});

it.each([
  ['print', true, russian],
  ['foliage', false, await greyOf(noise(400, 300))],
  ['a plain colour', false, await greyOf(flat(400, 300))],
])('guesses whether %s holds text: %s', (_, expected, picture) => {
  expect(mayHoldText(picture)).toBe(expected);
});

it("erases a table's rules, but no letter and no filled bar", () => {
  const drawn = (boxes: number[][]) => {
    const page = blank(300, 300);
    for (const [left, top, right, bottom] of boxes) {
      for (const y of range(top!, bottom!)) page.pixels.fill(0, y * 300 + left!, y * 300 + right!);
    }
    return page;
  };
  const kept = [
    [30, 60, 34, 90],
    [20, 200, 280, 240],
  ];
  const rules = [
    [10, 20, 290, 22],
    [150, 10, 153, 180],
  ];
  expect(Buffer.from(withoutRules(drawn([...kept, ...rules])).pixels).equals(drawn(kept).pixels)).toBe(true);
});
