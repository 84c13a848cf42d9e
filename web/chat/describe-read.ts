import type { Upload } from '../../client/index.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import type { ReadOutput } from './message.ts';

type Uploads = ReadonlyMap<string, Upload>;

/** A call of document_read in a few words. Its input is a model's, so nothing about its shape is certain. */
export function describeRead(input: unknown, output: ReadOutput | undefined, uploads: Uploads): string {
  const field = (name: string) => String(Object(input)[name] ?? '');
  const nameIn = (name: string) =>
    [...uploads.values()].find((upload) => [upload.uploadId, upload.filename].includes(field(name)))?.filename;
  const file = field('upload_id') === 'conversation' ? 'the earlier conversation' : nameIn('upload_id');
  const wanted = field('query') || field('pattern');

  if (!output && field('scan')) return 'Scanning every page…';
  if (!output) return wanted ? `Searching for “${wanted}”…` : 'Reading…';
  if (output.status === 'error') return 'Tried a read that did not work';
  switch (output.mode) {
    case 'list':
      return 'Listed the files';
    case 'outline':
      return `Looked over ${file ?? 'a file'}`;
    case 'query':
    case 'pattern':
      return `Searched ${file ? `${file} ` : ''}for “${wanted}”`;
    case 'compare':
      return `Compared ${file ?? 'a file'} with ${nameIn('compare_with') ?? 'another'}`;
    case 'scan':
      return `Scanned ${file ?? 'a file'} for “${field('scan')}”`;
    case 'sql':
    case 'table':
      return `Calculated over ${file ?? 'a table'}`;
    default:
      return `Read ${pagesIn(output, uploads) || (file ?? 'a file')}`;
  }
}

function pagesIn({ pages }: ReadOutput, uploads: Uploads): string {
  const spans = Object.entries(pages).flatMap(([uploadId, numbers]) => {
    const upload = uploads.get(uploadId);
    return upload ? formatPages(numbers, upload.unit) + (uploads.size > 1 ? ` of ${upload.filename}` : '') : [];
  });
  return spans.join(' and ');
}
