// The number that is printed on each page.
import { range } from '../../numbers.ts';

/** A way of writing page numbers: 12, xii, XII, or with a prefix such as F-12. */
interface Numeral {
  series: string;
  value: number;
  /** It is the whole line, or follows the word "page". */
  certain: boolean;
}

/** Pages whose numbers, all of one series, go up in step with them. */
interface Run {
  series: string;
  offset: number;
  pages: number[];
  certain: boolean;
}

const ROMANS = range(0, 59).map(
  (value) =>
    `${['', 'x', 'xx', 'xxx', 'xl', 'l'][Math.floor(value / 10)]}${['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'][value % 10]}`,
);
const NUMBER = String.raw`(?:[A-Z]{1,3} ?- ?|\d{1,2}-)?\d{1,5}|[ivxl]{1,7}|[IVXL]{1,7}`;
const ALONE = new RegExp(String.raw`^[-–—([|• ]*(${NUMBER})(?: ?(?:/|of) ?\d+)?[-–—)\]|•. ]*$`);
const NAMED = new RegExp(String.raw`(?:\b(?:[Pp]age|PAGE|Seite|[Pp][aá]gina)|第) ?(${NUMBER})\b`);
const AT_AN_END = [new RegExp(`^(${NUMBER}) `), new RegExp(String.raw` (${NUMBER})(?: ?(?:/|of) ?\d+)?$`)];
/** These are often numbered page after page too. */
const OTHER_COUNTER = /^(?:chapter|section|figure|table|exhibit|step|question|item|note|part|unit|day|week) \S+$/i;
/** Full-page figures and blank pages print no number. */
const MAX_GAP = 4;

function numeralOf(token: string | undefined, certain: boolean): Numeral[] {
  if (!token) return [];
  const [, prefix = '', digits] = /^(.*-)?(\d+)$/.exec(token.replaceAll(' ', '')) ?? [];
  if (digits) return [{ series: prefix, value: Number(digits), certain }];
  const value = ROMANS.indexOf(token.toLowerCase());
  return value > 0 ? [{ series: token === ROMANS[value] ? 'i' : 'I', value, certain }] : [];
}

function numeralsIn(line: string): Numeral[] {
  const certain = (ALONE.exec(line) ?? NAMED.exec(line))?.[1];
  if (certain) return numeralOf(certain, true);
  return OTHER_COUNTER.test(line) ? [] : AT_AN_END.flatMap((pattern) => numeralOf(pattern.exec(line)?.[1], false));
}

function written(series: string, value: number): string | undefined {
  if (series === 'i') return ROMANS[value];
  return series === 'I' ? ROMANS[value]?.toUpperCase() : `${series}${value}`;
}

function runsOf(margins: readonly (readonly string[])[]): Run[] {
  const runs: Run[] = [];
  const latest = new Map<string, Run>();
  for (const [page, lines] of margins.entries()) {
    for (const { series, value, certain } of lines.flatMap(numeralsIn)) {
      const key = `${series} ${value - page}`;
      let run = latest.get(key);
      if (!run || page - (run.pages.at(-1) ?? 0) > MAX_GAP) {
        run = { series, offset: value - page, pages: [], certain };
        runs.push(run);
        latest.set(key, run);
      }
      if (run.pages.at(-1) !== page) run.pages.push(page);
      run.certain &&= certain;
    }
  }
  return runs.filter(({ pages, certain }) => pages.length >= (certain ? 2 : 4));
}

/** Where runs overlap, the longer one is the page number. */
function printedNumbers(margins: readonly (readonly string[])[]): (string | undefined)[] {
  const numbers: (string | undefined)[] = margins.map(() => undefined);
  for (const { series, offset, pages } of runsOf(margins).sort((a, b) => b.pages.length - a.pages.length)) {
    const free = pages.filter((page) => numbers[page] === undefined);
    if (free.length < 2) continue;
    for (const page of range(free[0] ?? 0, free.at(-1) ?? 0)) numbers[page] ??= written(series, page + offset);
  }
  return numbers;
}

/** Each page's label, where it differs from its physical number. Declared labels hold unless the print belies them. */
export function pageLabels(
  declared: readonly string[],
  margins: readonly (readonly string[])[],
): (string | undefined)[] {
  const printed = printedNumbers(margins);
  const agreeing = printed.filter((label, index) => label && label === declared[index]).length;
  const belied = agreeing < printed.filter(Boolean).length / 2;
  const informative = declared.some((label, index) => label && label !== String(index + 1));
  return printed.map((number, index) => {
    const label = informative && !belied ? declared[index] || number : number;
    return label === String(index + 1) ? undefined : label;
  });
}
