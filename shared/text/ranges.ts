/** Page numbers in their short form: 3, 9, 10 and 11 are "3,9-11". */
export function formatRanges(numbers: Iterable<number>): string {
  const runs: [first: number, last: number][] = [];
  for (const number of [...new Set(numbers)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}

/** Reads the short form, and "7-" as 7 onward. Gives nothing for any other text. */
export function parseRanges(text: string): [first: number, last: number][] | undefined {
  const runs: [number, number][] = [];
  for (const item of text.split(/[,;]/).filter((item) => item.trim())) {
    const [, start, dash, end] = /^(\d+)\s*(?:(\p{Pd})\s*(\d+)?)?$/u.exec(item.trim()) ?? [];
    if (!start) return undefined;
    const ends = [Number(start), Number(end ?? (dash ? Infinity : start))];
    runs.push([Math.min(...ends), Math.max(...ends)]);
  }
  return runs.length ? runs : undefined;
}

/** Pages as people cite them: "p. 7", "pp. 12–14, 20" or "slides 2–3". */
export function formatPages(pages: readonly number[], unit = 'page'): string {
  const [one, many] = unit === 'page' ? ['p.', 'pp.'] : [unit, `${unit}s`];
  return `${pages.length === 1 ? one : many} ${formatRanges(pages).replaceAll('-', '–').replaceAll(',', ', ')}`;
}
