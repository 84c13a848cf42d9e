import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, it } from 'vitest';
import { XmlParser } from '../../../shared/documents/xml-parser.ts';

function recorder() {
  const record = {
    events: '',
    onopentag(name, attributes) {
      record.events += `(${name}${JSON.stringify(attributes)}`;
    },
    ontext(text) {
      record.events += text;
    },
    onclosetag() {
      record.events += ')';
    },
  };
  return record;
}

function eventsOf(xml: string, chunkBytes = 1000): string {
  const record = recorder();
  const parser = new XmlParser(record);
  const bytes = Buffer.from(xml);
  for (let at = 0; at < bytes.length; at += chunkBytes) parser.write(bytes.subarray(at, at + chunkBytes));
  parser.end();
  return record.events;
}

function eventsInHtmlparser2(xml: string): string {
  const record = recorder();
  const onopentag = (name, attributes) => record.onopentag(name.replace(/^\w+:/, ''), attributes);
  new Parser({ ...record, onopentag }, { xmlMode: true }).end(xml);
  return record.events;
}

const joined = (piece: fc.Arbitrary<string>) => fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
const space = fc.constantFrom('', ' ', '\r\n\t');
// "Aa" and "BB" have the same hash.
const name = fc.constantFrom('a', 'w:a', 'w:ab', 'Aa', 'BB', 'größe', '名');
const text = joined(fc.constantFrom(...'a >/=é😀', '&amp;', '&lt;', '&#x1F600;', '&#233;', '&nbsp;', '& ', ']]'));
const value = fc.oneof(
  text.map((one) => `"${one}'"`),
  text.map((one) => `'"${one}'`),
  fc.constantFrom('""', 'bare '),
);
const attributes = fc
  .uniqueArray(fc.tuple(name, space, value), { selector: ([key]) => key, maxLength: 3 })
  .map((all) => all.map(([key, gap, quoted]) => ` ${key}${gap}=${gap}${quoted}`).join(''));
const { element } = fc.letrec<{ element: string; node: string }>((tie) => ({
  element: fc
    .tuple(name, attributes, space, joined(tie('node')))
    .map(([tag, list, gap, inner]) => `<${tag}${list}${gap}${inner ? `>${inner}</${tag}${gap}>` : '/>'}`),
  node: fc.oneof(
    { maxDepth: 3 },
    text,
    tie('element'),
    fc.constantFrom('<!-- <a> -->', '<![CDATA[<é>&amp;]]>', '<?pi a > b?>', '<br>', '</none>', '< ', '<i checked/>'),
  ),
}));

it('reads what htmlparser2 reads, wherever the chunks end', () => {
  fc.assert(
    fc.property(element, fc.integer({ min: 1, max: 60 }), (root, chunkBytes) => {
      const xml = `<?xml version="1.0"?><!DOCTYPE a>${root}`;
      expect(eventsOf(xml, chunkBytes)).toBe(eventsInHtmlparser2(xml));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('drops the prefix of an element, and keeps that of an attribute', () => {
  expect(eventsOf('<w:t xml:space="preserve">é &amp; e</w:t>')).toBe('(t{"xml:space":"preserve"}é & e)');
});

it.each(['<a>text', '<a><b c="d', '<a><!-- note', '<a></a'])('refuses %s, which was cut short', (xml) => {
  expect(() => eventsOf(xml)).toThrow(expect.objectContaining({ code: 'broken_file' }));
});
