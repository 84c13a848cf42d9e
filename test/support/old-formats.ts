import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { CFB } from '@e965/xlsx';
import { strToU8, zipSync } from 'fflate';

/** The container of Office before 2007, with these streams by their paths. */
export function compoundFile(streams: Record<string, string | Uint8Array>): Buffer {
  const file = CFB.utils.cfb_new();
  for (const [path, content] of Object.entries(streams))
    CFB.utils.cfb_add(file, `/${path}`, Buffer.from(content as string));
  return CFB.write(file, { type: 'buffer' });
}

/** Formats that no library here can write. test/fixtures/README.md says how each was made. */
export const fixture = (name: string): Buffer =>
  gunzipSync(readFileSync(new URL(`../fixtures/${name}.gz`, import.meta.url)));

export const zipOf = (entries: Record<string, string | Uint8Array>) =>
  zipSync(
    Object.fromEntries(
      Object.entries(entries).map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data]),
    ),
    { level: 0 },
  );

const NAMESPACES = Object.entries({
  office: 'office',
  style: 'style',
  text: 'text',
  table: 'table',
  draw: 'drawing',
  presentation: 'presentation',
  number: 'datastyle',
  fo: 'xsl-fo-compatible',
  svg: 'svg-compatible',
})
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

export function openDocument(kind: 'text' | 'presentation' | 'spreadsheet', body: string, styles = '', more = {}) {
  return zipOf({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'META-INF/manifest.xml':
      '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">' +
      `<manifest:file-entry manifest:full-path="/" manifest:media-type="application/vnd.oasis.opendocument.${kind}"/>` +
      '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>',
    'content.xml':
      `<office:document-content ${NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink">` +
      `<office:automatic-styles>${styles}</office:automatic-styles>` +
      `<office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
    'styles.xml': `<office:document-styles ${NAMESPACES}/>`,
    ...more,
  });
}

export interface MailPart {
  type: string;
  content: string | Uint8Array;
  headers?: string;
}

export const attached = (filename: string, content: string | Uint8Array): MailPart => ({
  type: `application/octet-stream; name="${filename}"`,
  content,
  headers: 'Content-Disposition: attachment\r\n',
});

export function makeEml(parts: MailPart[], subject = 'Kiln'): Buffer {
  const encoded = parts.map(
    ({ type, content, headers = '' }) =>
      `--edge\r\nContent-Type: ${type}\r\n${headers}Content-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content as string).toString('base64')}\r\n`,
  );
  const head = `From: Ada <ada@example.com>\r\nTo: bo@example.com\r\nSubject: ${subject}\r\nMIME-Version: 1.0\r\n`;
  return Buffer.from(`${head}Content-Type: multipart/mixed; boundary=edge\r\n\r\n${encoded.join('')}--edge--\r\n`);
}
