import { groupBy } from '../../documents/collections.ts';
import type { ParsedDocument } from '../../documents/types.ts';

/** How many lines at the top and at the bottom of a page may be a header or a footer. */
const EDGE_LINES = 3;
const LONGEST_LINE = 200;
const FEWEST_PAGES = 3;

/** A chapter's header runs over that chapter only, and on every other page of it. */
const LEAST_SHARE = 0.45;

const PAGE_NUMBER = /^[-–—\s]*(?:page\s+)?(\w+)(?:\s*(?:of|\/)\s*\d+)?[-–—\s]*$/i;
const TABLE_HEADER = /^\|.*\n\|[-:| ]+\n/m;

function edgeLines(text: string): { line: string; place: number }[] {
  const lines = text
    .split('\n')
    .map((line, place) => ({ line: line.trim(), place }))
    .filter(({ line }) => line);
  return lines.filter(
    ({ line }, index) => line.length <= LONGEST_LINE && (index < EDGE_LINES || index >= lines.length - EDGE_LINES),
  );
}

/** A line as it is, and with each of its numbers as a distance from the page's own, which a page number keeps. */
function formsOf(line: string, index: number): string[] {
  const counting = Array.from(line.matchAll(/\d+/g), ({ 0: number, index: at }) =>
    [line.slice(0, at), Number(number) - index, line.slice(at + number.length)].join('\n'),
  );
  return [line, ...counting];
}

/** The forms of the lines that recur at the edges of a document's pages. */
function runningForms({ unit, pages }: ParsedDocument): Set<string> {
  if (unit === 'part' || pages.length < 2) return new Set();
  const sightings = pages.flatMap(({ text }, index) => {
    const forms = new Set(edgeLines(text).flatMap(({ line }) => formsOf(line, index)));
    return Array.from(forms, (form) => ({ form, index }));
  });
  const running = [...groupBy(sightings, ({ form }) => form)].filter(([, seen]) => {
    const reach = (seen.at(-1)?.index ?? 0) - (seen[0]?.index ?? 0) + 1;
    return seen.length >= Math.min(FEWEST_PAGES, pages.length) && seen.length >= LEAST_SHARE * reach;
  });
  return new Set(running.map(([form]) => form));
}

/** For each page, the lines that are its header, its footer or its number. */
function runningLinesOf(document: ParsedDocument, forms: ReadonlySet<string>) {
  return document.pages.map(({ text, label }, index) => {
    const isRunning = ({ line }: { line: string }) =>
      PAGE_NUMBER.exec(line)?.[1] === (label ?? String(index + 1)) ||
      formsOf(line, index).some((form) => forms.has(form));
    return document.unit === 'part' ? [] : edgeLines(text).filter(isRunning);
  });
}

/** Each part of a long table repeats its header. */
function withoutRepeatedHeader(text: string, previous: string | undefined): string {
  const header = TABLE_HEADER.exec(text);
  return header?.index === 0 && previous?.includes(header[0]) ? text.slice(header[0].length) : text;
}

/** The text of each page of each version, without what pagination added to it, and whether that differs. */
export function withoutRunningLines(versions: readonly ParsedDocument[]): {
  bodies: string[][];
  headersDiffer: boolean;
} {
  const ownForms = versions.map(runningForms);
  const forms = new Set(ownForms.flatMap((own) => [...own]));
  const running = versions.map((version) => runningLinesOf(version, forms));
  // What heads a page in one version may be a title in the middle of one in the other, so it goes from both.
  const worded = new Set(running.flat(2).flatMap(({ line }) => (/\p{L}{3}/u.test(line) ? [line] : [])));
  const bodies = versions.map(({ unit, pages }, version) =>
    pages.map(({ text }, index) => {
      const dropped = running[version]?.[index]?.map(({ place }) => place);
      const isBody = (line: string, place: number) =>
        !dropped?.includes(place) && !worded.has(line.replace(/^#+/, '').trim());
      const body = unit === 'part' ? withoutRepeatedHeader(text, pages[index - 1]?.text) : text;
      return body.split('\n').filter(isBody).join('\n');
    }),
  );
  return { bodies, headersDiffer: ownForms.some(({ size }) => size < forms.size) };
}
