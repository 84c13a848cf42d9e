import { Parser } from 'htmlparser2';
import { expect, it } from 'vitest';
import { xmlParser } from '../../../shared/documents/xml-parser.ts';

const XML = `<?xml version="1.0"?><!-- note --><w:a x="1 &amp; >" y='&#x1F600;'>a &lt; b<w:b/><![CDATA[<c>]]><d><br>e</d></none></w:a>`;

function eventsOf(create, size: number): string {
  let events = '';
  const parser = create({
    onopentag(name, attributes) {
      events += `(${name}${JSON.stringify(attributes)}`;
    },
    ontext(text) {
      events += text;
    },
    onclosetag() {
      events += ')';
    },
  });
  for (let at = 0; at < XML.length; at += size) parser.write(XML.slice(at, at + size));
  parser.end();
  return events;
}

it.each([1, 2, 3, 7, 1000])("reads what htmlparser2's parser reads, in chunks of %i characters", (size) => {
  expect(eventsOf(xmlParser, size)).toBe(eventsOf((handlers) => new Parser(handlers, { xmlMode: true }), XML.length));
});
