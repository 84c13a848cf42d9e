import fc from 'fast-check';
import { expect, it } from 'vitest';
import { range } from '../../../../shared/numbers.ts';
import { fold } from '../../../../shared/reading/search/fold.ts';
import { read, readThrough, upload } from '../shelf.ts';

const search = (pattern, ...pages) => read([upload('doc', pages)], { pattern });

it('keeps to a range of pages', async () => {
  const input = { pattern: 'fee', page_range: { start: 2, end: 2 } };
  expect((await read([upload('doc', ['fee', 'fee, fee', 'fee'])], input)).text).toContain('2 matches on 1 page');
});

it.each([
  ['Liquidated Damages', 'LIQUIDATED \ndamages', 1],
  ['liquidated\\s+damages', 'liquidated\u00a0damages', 1],
  ['well-known', 'well-\nknown', 1],
  ['fee.*crowns', 'fee is\n5 crowns, fee 6 crowns', 2],
  ['^Total.*$', 'Total 1\nSubtotal\nTotal 2', 2],
  ['appendix [A-F]\\b', 'Appendix B, appendix G, appendix fog', 1],
  ['net[ -]income', 'net\nincome net-income', 2],
  ['\\D\\d{4}\\S', 'x2024y 20 24', 1],
  ["tenant's", 'Tenant’s', 1],
  ['(?i)(?P<Name>CAFÉ)s?', 'cafés, Café', 2],
  ['\\p{Lu}\\x41\\u00e9', 'BAÉ', 1],
  ['\\bдоговор\\w+', 'По Договору', 1],
  ['每月租金', '每月\n租金', 1],
  ['（注）', '（注）注', 1],
  ['x*', 'axxb', 1],
])('%s in %j has %i', async (pattern, text, count) => {
  const result = await search(pattern, text);
  expect(result.hits).toHaveLength(count);
  expect(result.text).not.toContain('literally');
});

it('an invalid pattern is searched literally, and the result says so', async () => {
  const { hits, text } = await search('C++ (draft', 'Use c++\n(Draft 2).');
  expect(hits).toHaveLength(1);
  expect(text).toContain('searched literally');
});

it('gives the total, and every match through its next calls', async () => {
  const results = await readThrough(
    [
      upload(
        'doc',
        range(1, 25).map(() => 'heron and heron'),
      ),
    ],
    { pattern: 'heron' },
  );
  expect(results[0].text).toContain('50 matches on 25 pages.');
  expect(results.map(({ hits }) => hits.length)).toEqual([20, 20, 10]);
});

it('ends on a pattern that would backtrack for ever', async () => {
  expect((await search('(a+)+$', `${'a'.repeat(5000)}!`)).text).toMatch(/^0 matches/);
});

it('refuses a pattern that compiles to thousands of steps', async () => {
  expect(await search('.{999}a.{999}b.{999}c.{999}', 'text')).toMatchObject({
    status: 'error',
    text: expect.stringContaining('too large'),
  });
});

it('stops counting at 200,000 matches, and says where', async () => {
  const { text } = await search('a', ...range(1, 5).map(() => 'a'.repeat(90_000)));
  expect(text).toMatch(/incomplete.*"pages":"3-5"/);
});

it('counts further in a very long text', async () => {
  const { text } = await search('a', ...Array(2100).fill('a'.repeat(99)));
  expect(text).toMatch(/^207900 matches on 2100 pages\.\nOnly the first 200000 can be listed\.\n<hit/);
});

it('folding keeps every character in its place', () => {
  const everyUnit = range(0, 0xffff).map((code) => String.fromCharCode(code));
  expect(everyUnit.filter((unit) => fold(unit).length !== 1)).toEqual([]);
  fc.assert(fc.property(fc.string({ unit: 'binary' }), (text) => fold(text).length === text.length));
});
