// Everything that a command prints goes through here, since a document or a file name can hold escape sequences.

/** Control characters but for tab and newline, and the marks that reorder a line. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spelled as in JSON, so that JSON stays valid and keeps its value. */
export const harmless = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const oneLine = (text: string): string => harmless(text.trim().replace(/\s*\n\s*/g, ' '));

export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

const withBase64 = (_: string, value: unknown) =>
  value instanceof Uint8Array ? Buffer.from(value).toString('base64') : value;

export const printJson = (value: unknown): void => print(JSON.stringify(value, withBase64, 2));

/** A line for the person, which stays out of what a script captures. */
export function remark(text: string): void {
  process.stderr.write(`${oneLine(text)}\n`);
}
