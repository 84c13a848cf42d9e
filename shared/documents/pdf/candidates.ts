import type { Candidate, Layout } from './types.ts';

export function candidatesOf({ lines, height }: Layout): Candidate[] {
  return lines
    .filter(
      ({ text, mixed, turned }) =>
        !mixed && !turned && text.length < 90 && /^[^\p{Ll}].*\p{L}{3}.*[^\d,.]$/u.test(text),
    )
    .map(({ text, style, baseline }) => ({ title: text, style, position: baseline / height, centered: false }));
}
