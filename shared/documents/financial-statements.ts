// The three statements of a financial report. They answer most questions about a company's figures, and search by words
// misses them: each goes by several names, the whole report refers to it, and a ratio is nowhere in it. All text here is in lower case.

import { oncePerObject } from './collections.ts';

const RETURNS = 'return on (?:average )?(?:assets|equity|capital)|ro[ae]|(?:assets?|inventory|receivables?) turnover';

/** What each is called, and the measures that are read from it. */
const STATEMENTS = [
  {
    names: ['balance sheet', 'statement of financial position', 'statement of financial condition'],
    measures: [
      '(?:quick|current|cash|acid.test|debt|gearing|leverage) ratio|debt.to.(?:equity|assets?)',
      'working capital|liquidity|book value|days (?:payables?|sales|inventory)',
      'total (?:current )?(?:assets|liabilities|equity|debt)|accounts (?:receivable|payable)',
      RETURNS,
    ],
  },
  {
    names: [
      'income statement',
      'statement of income',
      'statement of consolidated income',
      'statement of operations',
      'statement of earnings',
      'statement of profit or loss',
      'profit and loss account',
      'profit and loss statement',
      'p&l',
    ],
    measures: [
      '(?:gross|operating|net|profit) margins?|ebitda?|interest cover(?:age)?|effective tax rate',
      'cogs|cost of goods sold|net (?:income|profit|earnings)|operating (?:income|profit)|revenue growth|total revenues?',
      RETURNS,
    ],
  },
  {
    names: ['cash flow statement', 'cash flows statement', 'statement of cash flow'],
    measures: [
      'capex|capital (?:expenditures?|spending)|cash ?flows?|fcf|cash from (?:operations|operating)',
      '(?:operating|investing|financing) activities|dividends? (?:paid|payout)|payout ratio|depreciation|ebitda',
    ],
  },
].map(({ names, measures }) => {
  // A title's letters are often spaced out, and any of its words may be in the plural.
  const anyName = names
    .map((name) =>
      name
        .split(' ')
        .map((word) => `${[...word].join(' ?')}(?: ?s)?`)
        .join(' ?'),
    )
    .join('|');
  const qualifiers = '(?:(?:u\\.s\\. gaap|unaudited|condensed|consolidated|combined|interim|group|company) )*';
  return {
    name: new RegExp(`\\b(?:${anyName})`),
    measure: new RegExp(`\\b(?:${measures.join('|')})\\b`),
    title: new RegExp(`^[#| ]*${qualifiers}(?:${anyName})(?: and [a-z ]{5,40})?(?: ?\\(.{0,60}\\))?[ |]*$`, 'm'),
  };
});

export const isStatementTitle = (text: string): boolean => STATEMENTS.some(({ title }) => title.test(text));

/** A title that is not among the page's headings is looked for only at its top. */
const TOP_CHARACTERS = 400;

/** A list of contents has the titles too, but few digits. */
const LEAST_DIGIT_SHARE = 0.06;

const isFullOfFigures = (page: string) =>
  page.length - page.replace(/\d+/g, '').length > LEAST_DIGIT_SHARE * page.length;

interface StatementPage {
  folded: string;
  headings: { folded: string };
}

const SOUGHT = STATEMENTS.map(({ name, measure, title }) => {
  const isOn = oncePerObject(
    ({ folded, headings }: StatementPage) =>
      (title.test(headings.folded) || title.test(folded.slice(0, TOP_CHARACTERS))) && isFullOfFigures(folded),
  );
  return { name, measure, isOn };
});

/** Tells whether a page holds a statement that the query names, or needs for a measure that it names. */
export function createStatementFinder(query: string) {
  const wanted = SOUGHT.flatMap(({ name, measure, isOn }) => {
    const named = name.test(query);
    return named || measure.test(query) ? { named, isOn } : [];
  }).sort((a, b) => Number(b.named) - Number(a.named));
  return (page: StatementPage): { named: boolean } | undefined => wanted.find(({ isOn }) => isOn(page));
}
