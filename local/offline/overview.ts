import { spread } from '../../shared/numbers.ts';
import { unescapeText } from '../../shared/text/markup.ts';
import type { Reply } from '../bedrock/reply.ts';
import { elementsIn } from './elements.ts';
import type { Attachment, ParsedRequest } from './parsed-request.ts';
import { citation, plain } from './wording.ts';

const ENTRIES = 15;

/** The abstract and the top of the outline: of the digest where the prompt has one, else of one that is read. */
export function overview(parsed: ParsedRequest, documents: readonly Attachment[]): Reply {
  const outlines = documents.map((document) => outlineOf(document, parsed));
  const unread = documents.filter((_, index) => outlines[index]?.length === 0);
  if (unread.length > 0 && parsed.canRead && parsed.rounds === 0) {
    return { reads: unread.map(({ uploadId }) => ({ upload_id: uploadId })) };
  }
  const parts = documents.flatMap((document, index) => {
    const [abstract] = elementsIn(digestOf(document, parsed), 'abstract');
    const length = document.pages === 1 ? '' : ` (${document.pages} ${document.unit}s)`;
    return [`**${plain(document.name)}**${length}`, plain(unescapeText(abstract?.inner ?? '')), outlines[index]];
  });
  return { text: parts.filter(Boolean).join('\n\n') };
}

function digestOf({ uploadId }: Attachment, { markup }: ParsedRequest): string {
  return (
    elementsIn(markup, 'document-digest').findLast((digest) => digest.attributes.upload_id === uploadId)?.inner ?? ''
  );
}

function outlineOf(document: Attachment, parsed: ParsedRequest): string {
  const { uploadId } = document;
  const read = parsed.results.split(/(?=<upload )/).find((result) => result.includes(`upload_id="${uploadId}"`));
  const source = read ?? digestOf(document, parsed);
  const sections = elementsIn(source, 'section|sheet');
  const entries = sections.length > 0 ? sections : elementsIn(source, 'opening');
  // A lone title at the top says little, so levels are added until the list is worth reading.
  const within = (depth: number) => entries.filter(({ attributes }) => Number(attributes.level ?? 1) <= depth);
  const top = [1, 2, 3].map(within).find(({ length }) => length >= ENTRIES / 3) ?? entries;
  const lines = spread(top, ENTRIES).map(({ attributes: { page, name, rows }, inner }) => {
    const title = (rows ? `${name}, ${rows} rows: ` : '') + unescapeText(inner);
    return `- ${plain(title)} ${citation(document, Number(page))}`;
  });
  return lines.join('\n');
}
