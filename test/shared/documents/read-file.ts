import { detectFormat } from '../../../shared/documents/detect.ts';
import { parseFormat } from '../../../shared/documents/formats.ts';

/** A file as an upload reads it: by its content, with all its pages as one text. */
export async function readFile(content: Uint8Array | string, filename = 'upload') {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const format = await detectFormat(bytes, filename);
  if (format === 'pdf') throw new Error('PDFs are read by the pool.');
  const parsed = await parseFormat(format, bytes, filename);
  return { ...parsed, ...parsed.document, text: parsed.document.pages.map((page) => page.text).join('\n\n') };
}

export const textOfFile = async (content: Uint8Array | string, filename?: string) =>
  (await readFile(content, filename)).text;
