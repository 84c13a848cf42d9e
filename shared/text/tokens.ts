const NOT_ASCII = /[^\0-\x7f]/;

/** Tokens for one UTF-16 unit. Alphabets beyond ASCII cost about twice as much, ideographs and emoji far more. */
function weightOf(unit: number): number {
  if (unit < 0x80) return 0.25;
  if (unit < 0x900 || (unit >= 0x1e00 && unit < 0x2070)) return 0.5;
  return 1;
}

/** The one token estimate, before a model's own `textRate`. It errs high for scripts other than Latin. */
export function estimateTokens(text: string): number {
  if (!NOT_ASCII.test(text)) return Math.ceil(text.length / 4);
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += weightOf(text.charCodeAt(index));
  return Math.ceil(tokens);
}

/** The longest start of `text` within `tokens`, never ending inside a surrogate pair. */
export function headWithin(text: string, tokens: number): string {
  let end = 0;
  for (let left = Math.floor(tokens); end < text.length; end++) {
    left -= weightOf(text.charCodeAt(end));
    if (left < 0) break;
  }
  const splitsPair = end > 0 && (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? end - 1 : end);
}

/** The longest end of `text` within `tokens`, never starting inside a surrogate pair. */
export function tailWithin(text: string, tokens: number): string {
  let start = text.length;
  for (let left = Math.floor(tokens); start > 0; start--) {
    left -= weightOf(text.charCodeAt(start - 1));
    if (left < 0) break;
  }
  const splitsPair = start > 0 && (text.codePointAt(start - 1) ?? 0) > 0xffff;
  return text.slice(splitsPair ? start + 1 : start);
}

/** The one truncator of messages and summaries: the start that fits, and a marker. */
export function truncate(text: string, tokens: number): string {
  const original = estimateTokens(text);
  if (original <= tokens) return text;
  return `${headWithin(text, tokens)}\n[truncated — original was ${original} tokens]`;
}
