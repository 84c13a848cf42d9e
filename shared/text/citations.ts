// How a reply cites a page. The server, the command line and the chat page all go by this.

export interface Place {
  uploadId: string;
  page: number;
}

/** A label with brackets of its own is left unmatched, and its link still counts. */
const CITATION = /(?:\[([^[\]]*))?\]\((upload:[^()\s]*)\)/g;

/** The page that a link such as `upload:ID#page=7` leads to. */
export function placeOf(href: string): Place | undefined {
  const [, uploadId, page = 1] = /^upload:(\w+)(?:#page=(\d+))?$/.exec(href) ?? [];
  return uploadId ? { uploadId, page: Number(page) } : undefined;
}

export const citationsIn = (markdown: string): Place[] =>
  [...markdown.matchAll(CITATION)].flatMap(([, , href = '']) => placeOf(href) ?? []);

/** For where an `upload:` link leads nowhere: "(Report.pdf, p. 7)", or "(p. 7)" for an upload without a name. */
export function spellOutCitations(markdown: string, nameOf: (uploadId: string) => string | undefined): string {
  return markdown.replace(CITATION, (link, label: string | undefined, href: string, at: number) => {
    if (label === undefined) return ']';
    const place = placeOf(href);
    const words = [place && nameOf(place.uploadId), label].filter(Boolean).join(', ');
    const isInBrackets = markdown[at - 1] === '(' && markdown[at + link.length] === ')';
    return isInBrackets ? words : `(${words})`;
  });
}
