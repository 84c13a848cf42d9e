import { expect, it } from 'vitest';
import { imageSourceOf } from '../../../shared/documents/formats.ts';
import { makePng } from '../../support/images.ts';
import { readFile } from './read-file.ts';

it("reads a notebook's text, code and results, and keeps its plots as pictures", async () => {
  const plot = await makePng();
  const outputs = [
    { text: ['212 mm\n'] },
    { data: { 'image/png': plot.toString('base64'), 'text/plain': '<Figure>' } },
    { data: { 'text/html': '<script></script>' } },
    { traceback: ['\x1b[31mKeyError\x1b[0m'] },
  ];
  const cells = [
    { cell_type: 'markdown', source: ['# Rain\n', 'By month.'] },
    { cell_type: 'code', source: 'plot(rain)', outputs },
  ];
  const bytes = Buffer.from(JSON.stringify({ cells, metadata: { language_info: { name: 'python' } } }));
  const { text, pages, sections } = await readFile(bytes, 'rain.ipynb');
  expect(text.split('\n\n')).toEqual([
    '# Rain',
    'By month.',
    '```python\nplot(rain)\n```',
    '```output\n212 mm\n```',
    '[Image 1]',
    '[Output that cannot be shown]',
    '```output\nKeyError\n```',
  ]);
  expect(sections).toHaveLength(1);
  expect(await (await imageSourceOf('ipynb', bytes))(pages[0]!.images![0]!.name)).toEqual(plot);
});

it('refuses a notebook that was cut short', async () => {
  await expect(readFile('{"cells": [', 'a.ipynb')).rejects.toMatchObject({ code: 'broken_file' });
});
