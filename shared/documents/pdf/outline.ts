import type { Section } from '../types.ts';
import type { PageReading } from './types.ts';

export function inferOutline(pages: readonly PageReading[]): Section[] {
  const sizes = new Map<number, number>();
  for (const [size, count] of pages.flatMap((page) => page.sizes)) sizes.set(size, (sizes.get(size) ?? 0) + count);
  const body = [...sizes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
  return pages.flatMap(({ candidates }, index) =>
    candidates
      .filter(({ style }) => style.size > body * 1.1 || (style.bold && style.size >= body))
      .map(({ title, style }) => ({ title, page: index + 1, level: style.size > body * 1.1 ? 1 : 2 })),
  );
}
