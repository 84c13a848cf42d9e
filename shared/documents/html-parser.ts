import { type Handler, Parser } from 'htmlparser2';

const TYPEFACES = new Set(['font', 'b', 'i', 'u', 'em', 'strong', 'small', 'big', 'tt', 'nobr']);

const changesMeaning = (name: string, value: string) =>
  name === 'hidden' ||
  (/^(?:style|face)$/.test(name) && /line-through|display|visibility|background|color|symbol|dings/i.test(value));

/** Where a page closes all its `<font>` tags, they are as safe as spans, and keep their colours. */
export function withFontsAsSpans(html: string): string {
  const [opened, closed] = [/<font\b/gi, /<\/font\b/gi].map((tag) => html.match(tag)?.length);
  return opened && opened === closed ? html.replace(/<(\/?)font(?=[\s>])/gi, '<$1span') : html;
}

/**
 * Old pages leave typeface tags open, which would nest each paragraph and row in the last. So each is closed as it
 * opens, unless it changes the meaning of what it holds, or has a class that may.
 */
export function htmlParser(handlers: Partial<Handler>): Parser {
  let closesAtOnce = false;
  let tag = '';
  class TypefaceParser extends Parser {
    override onopentagend(endIndex: number): void {
      if (closesAtOnce) this.onselfclosingtag(endIndex);
      else super.onopentagend(endIndex);
    }
  }
  const watching: Partial<Handler> = {
    onopentagname(name) {
      tag = name;
      closesAtOnce = TYPEFACES.has(name);
    },
    onattribute(name, value) {
      closesAtOnce &&= !changesMeaning(name, value) && (name !== 'class' || tag === 'font');
    },
  };
  return new TypefaceParser({ ...handlers, ...watching }, { recognizeSelfClosing: true });
}
