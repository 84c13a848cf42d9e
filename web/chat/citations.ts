import type { Upload } from '../../client/index.ts';

export interface Place {
  uploadId: string;
  page: number;
}

/** The page that a link such as `upload:ID#page=7` leads to. */
export function placeOf(href: string): Place | undefined {
  const [, uploadId, page = 1] = /^upload:(\w+)(?:#page=(\d+))?$/.exec(href) ?? [];
  return uploadId ? { uploadId, page: Number(page) } : undefined;
}

/** Outside the page an `upload:` link leads nowhere, so a copy says "(Report.pdf, p. 7)". */
export function spellOutCitations(markdown: string, uploads: ReadonlyMap<string, Upload>): string {
  return markdown.replace(/\[([^[\]]*)\]\((upload:[^()\s]*)\)/g, (_, label: string, href: string) => {
    const filename = uploads.get(placeOf(href)?.uploadId ?? '')?.filename;
    return filename ? `(${filename}, ${label})` : `(${label})`;
  });
}
