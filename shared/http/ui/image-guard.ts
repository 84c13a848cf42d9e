// A client fetches the URL of an image in a reply, and a document can talk the model into putting secrets there.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';

const OPENER = /!\[|<(?=img|image)/gi;
const UNFINISHED_OPENER = /(!|<(i(m(ag?)?)?)?)$/i;

/** Where an opener is only code, such as Rust's `vec![1]`, which must reach the user unchanged. */
function codeSpansOf(markdown: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  visit(fromMarkdown(markdown), ({ type, position }) => {
    const [start, end] = [position?.start.offset ?? 0, position?.end.offset ?? 0];
    // Markdown's dialects disagree on where inline code ends, so it is trusted only if it could not be a whole image.
    const isHarmless = type === 'inlineCode' && !/[|<]|\][([]/.test(markdown.slice(start, end));
    if (type === 'code' || isHarmless) spans.push([start, end]);
  });
  return spans;
}

/** The text from `from` on, with each image turned into plain text. */
export function withoutImages(markdown: string, from = 0): string {
  let spans: [number, number][] | undefined;
  return markdown.slice(from).replace(OPENER, (opener, offset: number) => {
    spans ??= codeSpansOf(markdown);
    if (spans.some(([start, end]) => from + offset >= start && from + offset < end)) return opener;
    return opener === '<' ? '&lt;' : '!\\[';
  });
}

/** The same for a stream. From an opener on it holds the text until the paragraph ends, when it is known to be code or not. */
export class ImageGuard {
  #text = '';
  #sent = 0;

  push(delta: string): string {
    this.#text += delta;
    const unsent = this.#text.slice(this.#sent);
    const settled = unsent.lastIndexOf('\n\n') + 1;
    const open = unsent.slice(settled);
    const held = [open.search(OPENER), open.search(UNFINISHED_OPENER), open.length].find((index) => index >= 0) ?? 0;
    return this.#release(this.#sent + settled + held);
  }

  end(): string {
    return this.#release(this.#text.length);
  }

  #release(end: number): string {
    const text = withoutImages(this.#text.slice(0, end), this.#sent);
    this.#sent = end;
    return text;
  }
}
