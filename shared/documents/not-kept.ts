// What a page says where its file shows something that the text does not hold.
import type { ParsedDocument } from './types.ts';

export const SHAPES_NOT_KEPT =
  '[Not kept: the sizes, places and colours of shapes drawn here, such as bars or a diagram.]';
/** Fewer shapes without words are decoration. */
export const FEWEST_SHAPES = 3;

const COLOURS_NOT_KEPT = '[Not kept: the colours of this file, unless they are marked with == or a coloured square.]';

/** In English, German, French, Spanish, Italian, Portuguese and Dutch. */
const COLOUR = `(?:${[
  'red|amber|orange|yellow|green|blue|purple|pink|gr[ae]y',
  '(?:rot|gelb|grün|blau|grau)(?:e[nrs]?)?',
  'rouge|jaune|vert|bleu|gris|rojo|amarillo|verde|azul|rosso|giallo|blu|grigio|vermelho|amarelo|cinza',
  'rood|geel|groen|blauw|grijs',
].join('|')})`;
const COLOURED =
  '(?:text|font|type|cells?|rows?|columns?|lines|boxes|fields|figures|numbers|amounts|values|items|entries|names|dates|ones|shading|background|highlight(?:s|ing)?|zellen|zeilen|felder|zahlen|werte|schrift)';
const MARKED =
  '(?:shown|marked|highlighted|shaded|printed|written|flagged|displayed|appears?|colou?red|(?:surligné|indiqué|marqué|marcad|resaltad|destacad|evidenziat|indicat|segnat)[eoai]?s?)';
const MEANS =
  '(?:means?|indicates?|denotes?|marks|signif(?:y|ies?|ica)|represents?|stands for|bedeutet|indique|indica|betekent|markiert\\w*|hinterlegt\\w*|hervorgehoben\\w*|gemarkeerd\\w*)';
const LEGEND = new RegExp(
  [
    `(?:${MARKED}|${COLOURED}|those|anything)(?: are| is)?(?: [ie]n| em)?(?: light| dark| bold)? ${COLOUR}`,
    `${COLOUR}(?: ?=(?!=) ?\\w*|[ -](?:${COLOURED}|${MEANS}|shaded|highlighted))`,
    `in ${COLOUR} (?:are|is|have|has|were|${MEANS})`,
    // One colour before a colon may be a name, but two different ones are a list of meanings.
    `(?<first>${COLOUR})(?::| [-–—(]| for )[^]{1,80}?\\b(?!\\k<first>)${COLOUR}(?::| [-–—(]| for ) ?\\w*`,
    `(?:key|legend[ea]?|légende|leyenda) ?:[^]{0,40}?\\b${COLOUR}`,
    'colou?r[- ](?:cod(?:ed|ing)|key|legend)',
  ]
    .map((pattern) => `\\b${pattern}(?!\\w)`)
    .join('|'),
  'i',
);
/** Most pages name no colour, and this shows it several times faster. */
const NAMES_COLOUR = new RegExp(`\\b(?:${COLOUR}|colou?r)\\b`, 'i');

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
