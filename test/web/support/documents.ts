import { range } from '../../../shared/numbers.ts';
import { buildPdf, linesFrom } from '../../support/pdf.ts';
import { fileOf } from './visitor.ts';

const textOfPage = (page: number) =>
  page === 13
    ? 'The lighthouse lamp is replaced every ninety days.'
    : `Routine entry number ${page} of the harbour log.`;

/** Twenty pages, too many to go to the model as a PDF. */
export const MANUAL = fileOf(
  'Manual.pdf',
  buildPdf(
    range(1, 20).map((page) => ({ texts: linesFrom(textOfPage(page)) })),
    {
      bookmarks: [
        { title: 'Harbour', page: 1 },
        { title: 'Lamps', page: 13 },
        { title: 'Moorings', page: 17 },
      ],
    },
  ),
);

export const PRICES = fileOf('Prices.csv', 'item,price\nrope,12\nanchor <b>,340\n');
