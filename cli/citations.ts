import type { Upload } from '../client/index.ts';

type Named = Pick<Upload, 'uploadId' | 'filename'>;

const CITATION = /\[([^\]]*)\]\(upload:([\w-]+)#page=(\d+)\)/g;

const nameOf = (uploadId: string | undefined, uploads: readonly Named[]) =>
  uploads.find((upload) => upload.uploadId === uploadId)?.filename;

/** A line of a reply for a terminal: `[p. 7](upload:…)` is "(p. 7)", with the file's name where there are several. */
export function plainLine(line: string, uploads: readonly Named[]): string {
  const cited = line.replace(CITATION, (link: string, label: string, uploadId: string, _page, at: number) => {
    const text = [uploads.length > 1 && nameOf(uploadId, uploads), label].filter(Boolean).join(', ');
    const isBracketed = line[at - 1] === '(' && line[at + link.length] === ')';
    return isBracketed ? text : `(${text})`;
  });
  // A quotation's backslashes are Markdown's. Elsewhere they may be code's.
  return cited.startsWith('>') ? cited.replace(/\\([\\`*_[\]<])/g, '$1').trimEnd() : cited;
}

/** The distinct pages that a reply cites, in its order. */
export function citationsIn(reply: string, uploads: readonly Named[]): { file: string; page: number }[] {
  const all = [...reply.matchAll(CITATION)].flatMap(([, , uploadId, page]) => {
    const file = nameOf(uploadId, uploads);
    return file ? [[`${uploadId}#${page}`, { file, page: Number(page) }] as const] : [];
  });
  return [...new Map(all).values()];
}
