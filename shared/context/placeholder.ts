import { escapeText } from '../text/markup.ts';

export interface DocumentFacts {
  name: string;
  format?: string;
  size?: number;
}

/** The last resort for a document. Other backends write the same line, so it is also what `rehydrate` looks for. */
export function placeholderOf({ name, format = 'unknown', size = 0 }: DocumentFacts): string {
  return `[Document placeholder: name=${escapeText(name)}, format=${format}, original_size=${size} bytes]`;
}

export function parsePlaceholder(text: string): DocumentFacts | undefined {
  const [, name, format, size] =
    /^\[Document placeholder: name=(.{0,1000}), format=(\w+), original_size=(\d+) bytes\]$/.exec(text.trim()) ?? [];
  return name === undefined ? undefined : { name, format, size: Number(size) };
}
