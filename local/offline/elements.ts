import { unescapeText } from '../../shared/text/markup.ts';

export interface Element {
  attributes: Record<string, string | undefined>;
  /** Still escaped, since it may hold other elements. */
  inner: string;
}

/** The elements of one name in a prompt's text. `name` may be a regex, to find several. */
export function elementsIn(markup: string, name: string): Element[] {
  const pattern = new RegExp(`<(${name})((?: \\w+="[^"]*")*)(?:/>|>([^]*?)</\\1>)`, 'g');
  return Array.from(markup.matchAll(pattern), ([, , tag = '', inner = '']) => ({
    attributes: Object.fromEntries(
      Array.from(tag.matchAll(/(\w+)="([^"]*)"/g), ([, key, value = '']) => [key, unescapeText(value)]),
    ),
    inner,
  }));
}

/** A page of an upload, or as much of it as the prompt shows. */
export interface Place {
  uploadId: string;
  page: number;
  text: string;
}

export function placesIn(markup: string, name: 'page' | 'hit'): Place[] {
  return elementsIn(markup, name).map(({ attributes, inner }) => ({
    uploadId: attributes.upload_id ?? '',
    page: Number(attributes.number ?? attributes.page),
    text: unescapeText(inner),
  }));
}

export const isSamePage = (a: Place, b: Place): boolean => a.uploadId === b.uploadId && a.page === b.page;
