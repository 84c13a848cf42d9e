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

/** Pages as people cite them: "p. 7", "pp. 12–14, 20" or "slides 2–3". */
export function formatPages(pages: readonly number[], unit = 'page'): string {
  const [one, many] = unit === 'page' ? ['p.', 'pp.'] : [unit, `${unit}s`];
  return `${pages.length === 1 ? one : many} ${formatRanges(pages).replaceAll('-', '–').replaceAll(',', ', ')}`;
}
