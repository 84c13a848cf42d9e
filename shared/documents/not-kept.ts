// What a page says where its file shows something that the text does not hold.
import type { ParsedDocument } from './types.ts';

export const SHAPES_NOT_KEPT =
  '[Not kept: the sizes, places and colours of shapes drawn here, such as bars or a diagram.]';
/** Fewer shapes without words are decoration. */
export const FEWEST_SHAPES = 3;

const COLOURS_NOT_KEPT = '[Not kept: the colours of this file, unless they are marked with == or a coloured square.]';

const COLOUR = '(?:red|amber|orange|yellow|green|blue|purple|pink|gr[ae]y)';
const COLOURED = '(?:text|font|cells?|rows?|columns?|boxes|figures|numbers|values|items|entries|dates|shading)';
const LEGEND = new RegExp(
  [
    `(?:shown|marked|highlighted|shaded|printed|colou?red|${COLOURED})(?: are| is)?(?: in)?(?: light| dark)? ${COLOUR}`,
    `${COLOUR}(?: ?=(?!=)| (?:${COLOURED}|means|indicates|denotes))`,
    'colou?r[- ](?:cod(?:ed|ing)|key|legend)',
    '(?:rot|gelb|grün|blau|grau)(?: ?=(?!=)| (?:markiert|hinterlegt|hervorgehoben)\\w*)',
    '(?:surligné|indiqué|marcad|resaltad)[eoa]?s? en (?:rouge|jaune|vert|bleu|gris|rojo|amarillo|verde|azul)',
  ]
    .map((pattern) => `\\b${pattern}(?!\\w)`)
    .join('|'),
  'i',
);
/** Most pages name no colour, and this shows it several times faster. */
const NAMES_COLOUR = new RegExp(`\\b(?:${COLOUR}|colou?r|rot|gelb|grün|blau|grau|en (?:ro|ja|ve|bl|gr|am|az))`, 'i');

/** Whether the text gives colours a meaning, as in "Figures in blue are estimates". */
export const hasColourLegend = (text: string): boolean => NAMES_COLOUR.test(text) && LEGEND.test(text);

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

/** Most colours are design, and are dropped. A legend shows that some of them were not. */
export const withColourNotices = (document: ParsedDocument) => withNotice(document, COLOURS_NOT_KEPT, hasColourLegend);
