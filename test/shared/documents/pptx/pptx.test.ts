import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  placedShape as at,
  drawingText,
  frameXml,
  graphicFrame,
  imagePart,
  makePptx,
  rootElement,
  slidePicture,
  slideShape,
} from '../../../support/office.ts';
import { readFile, textOfFile } from '../read-file.ts';

const words = fc.string({ unit: fc.constantFrom('a', 'Z', '7', '&', '<', '"', 'é', '語', '😀', 'a b'), minLength: 1 });
const anySlide = fc.record(
  {
    title: words,
    bullets: fc.array(words, { minLength: 1, maxLength: 4 }),
    table: fc.array(fc.tuple(words, words), { minLength: 1, maxLength: 3 }),
    notes: words,
  },
  { requiredKeys: [] },
);

it('gives each slide of any deck its own page, in the order of the show, with all its text', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anySlide, { minLength: 1, maxLength: 4 }), async (slides) => {
      const { pages, unit } = await readFile(makePptx(slides));
      const expected = slides.map(({ title, bullets, table, notes }) => {
        const rows = table?.map((row) => `| ${row.join(' | ')} |`).toSpliced(1, 0, '|---|---|');
        const list = bullets?.map((bullet) => `- ${bullet}`);
        const blocks = [
          title && `# ${title}`,
          list?.join('\n'),
          rows?.join('\n'),
          notes && `[Speaker notes: ${notes}]`,
        ];
        return { text: blocks.filter(Boolean).join('\n\n') };
      });
      expect({ pages, unit }).toEqual({ pages: expected, unit: 'slide' });
    }),
    { numRuns: 30 },
  );
});

it('outlines a deck by its titles, once for a title that goes on, else by a first line', async () => {
  const { sections } = await readFile(
    makePptx([{ title: 'Plan' }, { title: 'Plan' }, {}, { xml: slideShape(['Costs', 'More']) }]),
  );
  expect(sections).toEqual([
    { title: 'Plan', page: 1, level: 1 },
    { title: 'Costs', page: 4, level: 1 },
  ]);
});

it("reads a chart's title, series and values, with gaps in their places", async () => {
  const points = (values) =>
    values.map((value, index) => (value ? `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>` : '')).join('');
  const series = (name: string, values) =>
    `<c:ser><c:tx><c:v>${name}</c:v></c:tx><c:cat><c:strCache>${points(['Q1', 'Q2'])}</c:strCache></c:cat>
     <c:val><c:numCache><c:formatCode>0%</c:formatCode>${points(values)}</c:numCache></c:val></c:ser>`;
  const plot = `<c:plotArea><c:barChart>${series('North', [null, 0.07])}${series('South', [0.3, 0.4])}</c:barChart></c:plotArea>`;
  const xml = rootElement(
    'c:chartSpace',
    `<c:chart><c:title><c:tx><c:rich>${drawingText(['Growth'])}</c:rich></c:tx></c:title>${plot}</c:chart>`,
  );
  const { text, captions } = await readFile(
    makePptx([
      { xml: graphicFrame('<c:chart r:id="c"/>'), related: [{ id: 'c', type: 'chart', path: 'ppt/chart.xml', xml }] },
    ]),
  );
  expect(text).toBe('[Chart (bar): Growth]\n\n|  | North | South |\n|---|---|---|\n| Q1 |  | 30% |\n| Q2 | 7% | 40% |');
  expect(captions).toEqual([{ title: '[Chart (bar): Growth]', page: 1 }]);
});

it('reads grouped shapes and SmartArt, and says that a slide is hidden', async () => {
  const diagram = rootElement(
    'dataModel',
    ['Ask', 'Build'].map((step) => `<pt><t>${drawingText([step])}</t></pt>`).join(''),
  );
  const xml = `<p:grpSp><p:grpSp>${slideShape(['Deep'])}</p:grpSp></p:grpSp>${graphicFrame('<relIds r:dm="d"/>')}`;
  const related = [{ id: 'd', type: 'diagramData', path: 'ppt/diagram.xml', xml: diagram }];
  expect(await textOfFile(makePptx([{ xml, related, hidden: true }]))).toBe(
    '[Hidden slide]\n\nDeep\n\n[Diagram]\n- Ask\n- Build',
  );
});

const linesOf = async (...shapes: string[]) => (await textOfFile(makePptx([{ xml: shapes.join('') }]))).split(/\n+/);
const long = (name: string) => `${name}\n…`;

it.each([
  [
    'cards',
    [
      at('A', [0, 0, 2, 0.5]),
      at('a 1', [0, 1, 2, 0.5]),
      at('B', [3, 0, 2, 0.5]),
      at('b 2', [3, 1, 2, 0.5]),
      at('C', [6, 0, 2, 0.5]),
      at('c 3', [6, 1, 2, 0.5]),
    ],
    'A,a 1,B,b 2,C,c 3',
  ],
  [
    'labels far from their values',
    [
      at('Top', [0, 0, 9, 0.5]),
      at('A', [0, 1, 1, 0.5]),
      at('1', [7, 1, 1, 0.5]),
      at('B', [0, 1.6, 1, 0.5]),
      at('2', [7, 1.6, 1, 0.5]),
      at('Foot', [0, 6, 2, 0.5]),
    ],
    'Top,| A | 1 |,|---|---|,| B | 2 |,Foot',
  ],
  [
    'headings over columns',
    [at('A', [0, 0, 4, 0.5]), at(long('a'), [0, 1, 4, 3]), at('B', [4, 0, 4, 0.5]), at(long('b'), [4, 1, 4, 3])],
    'A,a,…,B,b,…',
  ],
  [
    'headings beside rows',
    [at('A', [0, 0, 1, 1]), at(long('a'), [4, 0, 4, 1]), at('B', [0, 1, 1, 1]), at(long('b'), [4, 1, 4, 1])],
    'A,a,…,B,b,…',
  ],
  [
    'frames around texts',
    [
      at('', [0, 0, 4, 2]),
      at('A', [0, 0, 1, 1]),
      at('1', [2, 1, 1, 1]),
      at('', [4, 0, 4, 2]),
      at('B', [4, 0, 1, 1]),
      at('2', [6, 1, 1, 1]),
    ],
    'A,1,B,2',
  ],
  ['Hebrew from the right', [at('ב', [0, 0, 1, 1]), at('א', [3, 0, 1, 1])], 'א,ב'],
])('reads %s in the order of the layout, however they were drawn', async (_, shapes, order) => {
  for (const drawn of [shapes, shapes.toReversed()]) expect((await linesOf(...drawn)).join()).toBe(order);
});

it('reads a traffic light beside its label', async () => {
  const dot = (top: number, rgb: string) =>
    at('', [3, top, 0.4, 0.4], 'ellipse').replace(
      '</p:spPr>',
      `<a:solidFill><a:srgbClr val="${rgb}"/></a:solidFill>$&`,
    );
  const lines = await linesOf(at('A', [0, 0, 2, 0.4]), at('B', [0, 1, 2, 0.4]), dot(1, 'FF0000'), dot(0, '00B050'));
  expect(lines).toEqual(['| A | 🟩 |', '|---|---|', '| B | 🟥 |']);
});

it('places the shapes of a group that was moved, and a placeholder by its layout', async () => {
  const frame = frameXml([0, 5, 1, 1], '', '<a:chOff x="0" y="0"/><a:chExt cx="914400" cy="914400"/>');
  const group = `<p:grpSp><p:grpSpPr>${frame}</p:grpSpPr>${at('Last', [0, 0, 1, 1])}</p:grpSp>`;
  const placeholder = slideShape([], 'subTitle').replace('<p:txBody>', `<p:spPr>${frameXml([0, 3, 1, 1])}</p:spPr>$&`);
  const xml = rootElement('p:sldLayout', placeholder + slideShape(['Secret']));
  const slide = {
    xml: group + slideShape(['Middle'], 'subTitle') + at('First', [0, 1, 1, 1]),
    related: [{ type: 'slideLayout', path: 'ppt/layout.xml', xml }],
  };
  expect((await readFile(makePptx([slide, slide]))).pages.map(({ text }) => text.split('\n\n'))).toEqual([
    ['First', 'Middle', 'Last', '[On every slide of this layout: Secret]'],
    ['First', 'Middle', 'Last'],
  ]);
});

const line = (frame, head = '', { flip = '', glue = '' } = {}) =>
  `<p:cxnSp><p:nvCxnSpPr>${glue}</p:nvCxnSpPr><p:spPr>${frameXml(frame, flip)}<a:ln>${head && `<a:${head} type="triangle"/>`}</a:ln></p:spPr></p:cxnSp>`;

it.each([
  ['glued', line([9, 9, 1, 0], 'tailEnd', { glue: '<a:stCxn id="2"/><a:endCxn id="1"/>' }), '- B → A'],
  ['loose', line([1.1, 0.5, 1.8, 0], 'tailEnd'), '- A → B'],
  ['flipped', line([1, 0.5, 2, 0], 'tailEnd', { flip: 'flipH="1"' }), '- B → A'],
  ['headed at its start', line([1, 0.5, 2, 0], 'headEnd'), '- B → A'],
  ['labelled', line([1, 0.5, 2, 0], 'tailEnd') + at('Yes', [1.7, 0.1, 0.6, 0.3]), '- A → B (Yes)'],
  ['without a head', line([1, 0.5, 2, 0]), '- A — B'],
  ['broad', at('', [1.5, 0.3, 1, 0.4], 'leftArrow'), '- B → A'],
  ['a trend', at('', [6, 0, 0.4, 1], 'downArrow'), '↓'],
])('reads an arrow that is %s', async (_, arrow, text) => {
  const shapes = [at('A', [0, 0, 1, 1], 'rect', 'id="1"'), at('B', [3, 0, 1, 1], 'rect', 'id="2"')];
  expect((await linesOf(arrow, ...shapes)).at(-1)).toBe(text);
});

it('marks a hidden shape, and struck, highlighted and symbol runs', async () => {
  const run = (text: string, properties: string) => `<a:r>${properties}<a:t>${text}</a:t></a:r>`;
  const runs = [
    run('9 ', '<a:rPr strike="sngStrike"/>'),
    run('5 \uf06dg', '<a:rPr><a:highlight><a:srgbClr val="FFFF00"/></a:highlight><a:sym typeface="Symbol"/></a:rPr>'),
  ];
  expect(
    await linesOf(at('Old', [0, 0, 1, 1], 'rect', 'hidden="1"'), `<p:sp><a:p>${runs.join('')}</a:p></p:sp>`),
  ).toEqual(['~~9~~ ==5 μg==', '[Hidden shape] Old']);
});

it('makes a slide visual for a picture, but not for a logo', async () => {
  const related = ['logo', 'photo'].map((id) => imagePart(id, Buffer.of(1)));
  const plain = { xml: slidePicture('logo', [0, 0, 1, 1]), related: related.slice(0, 1) };
  const { pages } = await readFile(
    makePptx([plain, { xml: plain.xml + slidePicture('photo', [2, 2, 1, 1]), related }, plain]),
  );
  expect(pages.map(({ visual }) => visual)).toEqual([undefined, true, undefined]);
});

it('makes a slide visual for a background of its own, but not for one that many share', async () => {
  const slide = (id: string) => ({ title: 'T', background: id, related: [imagePart(id, Buffer.of(1))] });
  const { pages } = await readFile(makePptx(['own', 'all', 'all', 'all'].map(slide)));
  expect(pages.map(({ visual }) => visual)).toEqual([true, undefined, undefined, undefined]);
});

it('nests SmartArt as its boxes are', async () => {
  const points = ['Clerk', 'Chief', 'Head'].map((name) => `<pt modelId="${name}"><t>${drawingText([name])}</t></pt>`);
  const links = ['top Chief', 'Chief Head', 'Head Clerk'].map((pair) =>
    pair.replace(/(.*) (.*)/, '<cxn srcId="$1" destId="$2"/>'),
  );
  const xml = rootElement(
    'dataModel',
    `<pt modelId="top" type="doc"><prSet loCatId="hierarchy"/></pt>${points.join('')}${links.join('')}`,
  );
  const slide = {
    xml: graphicFrame('<relIds r:dm="d"/>'),
    related: [{ id: 'd', type: 'diagramData', path: 'ppt/d.xml', xml }],
  };
  expect(await textOfFile(makePptx([slide]))).toBe('[Diagram (hierarchy)]\n- Chief\n  - Head\n    - Clerk');
});

it('reads old comments, and threaded ones with their replies', async () => {
  const body = (text: string) => `<p:txBody>${drawingText([text])}</p:txBody>`;
  const slide = (name: string, inner: string) => ({
    related: [{ type: 'comments', path: `ppt/${name}.xml`, xml: rootElement('p:cmLst', inner) }],
  });
  const slides = [
    slide('old', '<p:cm authorId="1"><p:text>Check</p:text></p:cm>'),
    slide(
      'new',
      `<p:cm authorId="1"><p:replyLst><p:reply authorId="2">${body('Yes')}</p:reply></p:replyLst>${body('Sure?')}</p:cm>`,
    ),
  ];
  const authors = {
    type: 'authors',
    path: 'ppt/authors.xml',
    xml: rootElement('p:authorLst', '<p:author id="1" name="Ada"/>'),
  };
  expect(await textOfFile(makePptx(slides, [authors]))).toBe(
    '[Comment by Ada: Check]\n\n[Comment by Ada: Sure?]\n\n[Comment: Yes]',
  );
});

it('numbers a list, and goes on after a deeper level', async () => {
  const item = (level: number, type: string) =>
    `<a:p><a:pPr lvl="${level}"><a:buAutoNum type="${type}"/></a:pPr><a:r><a:t>x</a:t></a:r></a:p>`;
  const xml = `<p:sp>${item(0, 'arabicPeriod')}${item(1, 'alphaLcParenR')}${item(0, 'arabicPeriod')}</p:sp>`;
  expect(await textOfFile(makePptx([{ xml }]))).toBe('1. x\n  a) x\n2. x');
});

it('refuses a deck of more than 5,000 slides', async () => {
  await expect(readFile(makePptx(Array(5001).fill({})))).rejects.toThrow(/5,000 pages/);
});
