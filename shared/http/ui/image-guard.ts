// A client fetches the URL of an image in a reply, and a document can talk the model into putting secrets there.

const TOKEN = /\r\n?|\n|!\[|\]\((?!upload:)|\]:|<(?=im(?:g|age)[\s/])/gi;
const UNFINISHED_TOKEN = /(?:[!\r]|\](?:\([a-z]{0,6})?|<[a-z]{0,5}\r?)$/i;

const OPENING_FENCE = /^(`{3,})[^`]*$/;
const CLOSING_FENCE = /^ {0,3}(`{3,})[ \t]*$/;

/** After such a line, Markdown's dialects may disagree on whether a later fence is one. */
const UNSURE_LINE = /^ {0,3}(?:<|\$\$|~~~|```)/;

/** Turns a reply's images into plain text as it streams, in one pass, and leaves its code alone where that is safe. */
export class ImageGuard {
  #held = '';
  #line = '';
  /** The length of the fence that is open. */
  #fence = 0;
  #trustsFences = true;
  #hasDefinition = false;
  #hasMacro = false;

  push(delta: string): string {
    const text = this.#held + delta;
    this.#held = UNFINISHED_TOKEN.exec(text)?.[0] ?? '';
    return this.#guard(text.slice(0, text.length - this.#held.length));
  }

  end(): string {
    return this.#guard(this.#held);
  }

  #guard(text: string): string {
    let read = 0;
    const guarded = text.replace(TOKEN, (token, offset: number) => {
      this.#line += text.slice(read, offset);
      read = offset + token.length;
      if (/[\r\n]/.test(token)) {
        this.#endLine();
        return token;
      }
      const replacement = this.#fence ? token : this.#defuse(token);
      this.#line += token;
      return replacement;
    });
    this.#line += text.slice(read);
    return guarded;
  }

  /** Rust's `vec![1]` is let through, and in return nothing after it may give it an address. */
  #defuse(token: string): string {
    if (token === '<') return '&lt;';
    if (token === '![') {
      const isMacro = /[\w#]/.test(this.#line.at(-1) ?? '') && !this.#hasDefinition;
      this.#hasMacro ||= isMacro;
      return isMacro ? token : '!\\[';
    }
    this.#hasDefinition ||= token === ']:';
    return this.#hasMacro ? `]\\${token.at(-1)}` : token;
  }

  #endLine(): void {
    const line = this.#line;
    this.#line = '';
    if (this.#fence) {
      if ((CLOSING_FENCE.exec(line)?.[1]?.length ?? 0) >= this.#fence) this.#fence = 0;
    } else if (this.#trustsFences) {
      this.#fence = OPENING_FENCE.exec(line)?.[1]?.length ?? 0;
      this.#trustsFences = this.#fence > 0 || !UNSURE_LINE.test(line);
    }
  }
}

export function withoutImages(markdown: string): string {
  const guard = new ImageGuard();
  return guard.push(markdown) + guard.end();
}
