export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

/** `first` to `last`, both included. */
export function range(first: number, last: number): number[] {
  const numbers: number[] = [];
  for (let number = first; number <= last; number++) numbers.push(number);
  return numbers;
}

/** At most `count` items, evenly spaced from the first onward. */
export function spread<T>(items: readonly T[], count: number): T[] {
  const kept = new Set(range(0, count - 1).map((index) => Math.floor((index * items.length) / count)));
  return items.filter((_, index) => kept.has(index));
}

/** A number's binary digits in reverse, as a fraction. Sorted by it, any first few of a row are spread evenly over it. */
export const scattered = (index: number): number => (index ? ((index % 2) + scattered(index >> 1)) / 2 : 0);
