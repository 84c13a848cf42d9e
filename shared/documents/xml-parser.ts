import { Tokenizer } from 'htmlparser2';

export interface MarkupHandlers {
  onopentag(name: string, attributes: Record<string, string>): void;
  ontext(text: string): void;
  onclosetag(): void;
}

const ignore = () => {};

/**
 * A streaming XML parser on htmlparser2's tokenizer. Its own `Parser` does the same, but keeps HTML's rules and
 * positions for every tag, which takes a third of the time of a large sheet's markup.
 */
export function xmlParser({ onopentag, ontext, onclosetag }: MarkupHandlers) {
  const open: string[] = [];
  let attributes: Record<string, string> = {};
  let [name, value] = ['', ''];
  // The tokenizer counts from the start of the file. `text` is the file from `offset` on, and is read up to `read`.
  let [text, offset, read] = ['', 0, 0];
  const slice = (start: number, end: number) => {
    read = end;
    return text.slice(start - offset, end - offset);
  };
  const closeTo = (depth: number) => {
    for (; open.length > depth; open.pop()) onclosetag();
  };
  const endOpenTag = () => onopentag(open[open.length - 1] ?? '', attributes);

  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, end) {
        open.push(slice(start, end));
        attributes = {};
      },
      onattribname(start, end) {
        name = slice(start, end);
        value = '';
      },
      onattribdata(start, end) {
        value += slice(start, end);
      },
      onattribentity(code) {
        value += String.fromCodePoint(code);
      },
      onattribend() {
        attributes[name] = value;
      },
      onopentagend: endOpenTag,
      onselfclosingtag() {
        endOpenTag();
        closeTo(open.length - 1);
      },
      onclosetag(start, end) {
        // Excel's old drawings leave a <br> open, which its parent then closes.
        const depth = open.lastIndexOf(slice(start, end));
        if (depth >= 0) closeTo(depth);
      },
      ontext: (start, end) => ontext(slice(start, end)),
      ontextentity: (code) => ontext(String.fromCodePoint(code)),
      oncdata: (start, end, closing) => ontext(slice(start, end - closing)),
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  return {
    write(chunk: string) {
      text = text.slice(read - offset) + chunk;
      offset = read;
      tokenizer.write(chunk);
    },
    end: () => tokenizer.end(),
  };
}
