import { element } from '../text/markup.ts';
import type { Page } from './types.ts';

/** A page as the model is shown it, whether in a whole document, an excerpt or a read. */
export function pageElement(uploadId: string, number: number, page: Page): string {
  const attributes = {
    upload_id: uploadId,
    number,
    label: page.label,
    visual: page.visual && 'true',
    ocr: (page.awaitsOcr && 'pending') ?? (page.ocrFailed && 'failed') ?? (page.byOcr && 'true'),
  };
  return element('page', attributes, page.text);
}

export function allPageElements(uploadId: string, pages: readonly Page[]): string {
  return pages.map((page, index) => pageElement(uploadId, index + 1, page)).join('\n');
}
