import { expect, it } from 'vitest';
import { spellOutCitations } from '../../../shared/text/citations.ts';

it.each([
  ['In May [p. 1](upload:known#page=1).', 'In May (Lease.pdf, p. 1).'],
  ['In May [p. 1](upload:other#page=1).', 'In May (p. 1).'],
  ['In May ([p. 1](upload:known#page=1)).', 'In May (Lease.pdf, p. 1).'],
  ['[See [p. 1](upload:other#page=1)]', '[See (p. 1)]'],
  ['[A site](https://example.com)', '[A site](https://example.com)'],
])('spells %s out as %s', (markdown, plain) => {
  expect(spellOutCitations(markdown, (id) => (id === 'known' ? 'Lease.pdf' : undefined))).toBe(plain);
});
