// What a page says where its file shows something that the text does not hold.
import type { ParsedDocument } from './types.ts';

export const SHAPES_NOT_KEPT =
  '[Not kept: the sizes, places and colours of shapes drawn here, such as bars or a diagram.]';
/** Fewer shapes without words are decoration. */
export const FEWEST_SHAPES = 3;

/** Ends each page with the notice, or each whose text calls for it. */
export function withNotice(
  document: ParsedDocument,
  notice: string | undefined,
  isCalledFor = (_text: string) => true,
): ParsedDocument {
  if (!notice) return document;
  const pages = document.pages.map((page) =>
    isCalledFor(page.text) ? { ...page, text: `${page.text}\n\n${notice}` } : page,
  );
  return { ...document, pages };
}
