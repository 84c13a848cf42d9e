import { describe, expect, it } from 'vitest';
import { createLog } from '../../shared/log.ts';
import { parseSettings } from '../../shared/settings.ts';

describe('settings', () => {
  it('are read from strings and from typed values alike', () => {
    const expected = {
      MAX_LIVE_IMAGES: 4,
      DOCUMENT_READ_ENABLED: false,
      ALLOWED_ORIGINS: ['https://a.test', 'https://b.test'],
    };
    const strings = {
      MAX_LIVE_IMAGES: '4',
      DOCUMENT_READ_ENABLED: 'false',
      ALLOWED_ORIGINS: 'https://a.test, https://b.test',
    };
    expect(parseSettings(strings)).toMatchObject(expected);
    expect(parseSettings(expected)).toMatchObject(expected);
  });

  it.each([
    ['DOCUMENT_OFFLOAD', 'sometimes'],
    ['MAX_LIVE_IMAGES', 'many'],
    ['MAX_LIVE_IMAGES', ''],
    ['IMAGE_STRIP_RATIO', '1.5'],
    ['DOCUMENT_READ_ENABLED', 'perhaps'],
    ['ALLOWED_ORIGINS', '*'],
  ])('name themselves when %s is "%s"', (name, value) => {
    expect(() => parseSettings({ [name]: value })).toThrow(name);
  });
});

describe('the log', () => {
  it("keeps an error's type and frames, and never its message", () => {
    const lines = [];
    createLog((line) => lines.push(line)).error('failed', new TypeError('A secret\n    at the second line'));
    expect(JSON.parse(lines[0])).toMatchObject({
      level: 'ERROR',
      error: 'TypeError',
      stack: expect.stringContaining('settings.test'),
    });
    expect(lines[0]).not.toMatch(/secret|second line/);
  });
});
