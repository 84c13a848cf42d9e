import { expect, it } from 'vitest';
import { textOfFile } from './read-file.ts';

it.each([
  ['JSON', String.raw`{"a": "\u9000\u8D27 \ud83d\ude00 R\u0026D"}`, '{"a": "退货 😀 R&D"}'],
  ['a value on each line', String.raw`["\u00e9"]${'\n'}["\u00fc"]`, '["é"]\n["ü"]'],
  ['JSON that needs them', String.raw`["\\u00e9 \u0022 \u000a \u202e \ud83d"]`],
  ['source code', String.raw`{ name = "\u00e9" }`],
])('resolves only the escapes that hide words, in %s', async (_, text, read = text) => {
  expect(await textOfFile(text, 'notes.txt')).toBe(read);
});
