// Bold, italics, underlines and the colours of a design are dropped, since they only stress what the words say. They
// say more where a legend gives them a meaning, as in "New text is underlined", so such a page gets a notice.

/** In English, German, French, Spanish, Italian, Portuguese and Dutch. */
const COLOUR = `(?:${[
  'red|amber|orange|yellow|green|blue|purple|pink|gr[ae]y',
  '(?:rot|gelb|grün|blau|grau)(?:e[nrs]?)?',
  'rouge|jaune|vert|bleu|gris|rojo|amarillo|verde|azul|rosso|giallo|blu|grigio|vermelho|amarelo|cinza',
  'rood|geel|groen|blauw|grijs',
].join('|')})`;
const COLOURED =
  '(?:text|font|type|cells?|rows?|columns?|boxes|fields|figures|numbers|amounts|values|items|entries|names|dates|ones|shading|background|highlight(?:s|ing)?|zellen|zeilen|felder|zahlen|werte|schrift)';
const MARKED =
  '(?:shown|marked|highlighted|shaded|printed|written|flagged|displayed|appears?|colou?red|(?:surligné|indiqué|marqué|marcad|resaltad|destacad|evidenziat|indicat|segnat)[eoai]?s?)';
const MEANS =
  '(?:means?|indicates?|denotes?|marks|signif(?:y|ies?|ica)|represents?|stands for|bedeutet|indique|indica|betekent|markiert\\w*|hinterlegt\\w*|hervorgehoben\\w*|gemarkeerd\\w*)';

const COLOUR_LEGENDS = [
  `(?:${MARKED}|${COLOURED}|those|anything)(?: are| is)?(?: [ie]n| em)?(?: light| dark| bold)? ${COLOUR}`,
  `${COLOUR}(?: ?=(?!=) ?\\w*|[ -](?:${COLOURED}|${MEANS}|shaded|highlighted))`,
  `in ${COLOUR} (?:are|is|have|has|were|${MEANS})`,
  // One colour before a colon may be a name, but two different ones are a list of meanings.
  `(?<first>${COLOUR})(?::| [-–—(]| for )[^]{1,80}?\\b(?!\\k<first>)${COLOUR}(?::| [-–—(]| for ) ?\\w*`,
  `(?:key|legend[ea]?|légende|leyenda) ?:[^]{0,40}?\\b${COLOUR}`,
  'colou?r[- ](?:cod(?:ed|ing)|key|legend)',
];

/** Words that are hardly ever about anything but type. */
const TYPE_STYLE = `(?:${[
  'bold(?:ed|face\\w*|ing)|italici[sz]ed|italics|underlining|double[- ]under(?:lined?|scored?)',
  'fettgedruckt\\w*|fettdruck|kursiv\\w*|unterstrichene\\w*|italiques?|negritas?|cursivas?|grassetto|corsivo|negrito',
  'itálico|vetgedrukt\\w*|cursief|cursieve|onderstreepte',
].join('|')})`;
/** A plan can be bold too, and a report can underline a risk. */
const AMBIGUOUS_STYLE = '(?:bold|italic|underlined?|underscored|fett|gras|unterstrichen|soulignés?|subrayad[oa]s?)';

const TYPE_LEGENDS = [
  TYPE_STYLE,
  `(?:in|en|with|by) ${AMBIGUOUS_STYLE}(?! (?!and|or|are|is|${MEANS})\\w)`,
  `(?:is|are|ist|sind) (?:underlined|unterstrichen)(?! (?:by|in|durch))`,
  `${AMBIGUOUS_STYLE}(?: ?=(?!=) ?\\w*| (?:${COLOURED}|${MEANS}|words|terms|language|matter|results|scores))`,
];

const LEGEND = new RegExp(`\\b(?:${[...COLOUR_LEGENDS, ...TYPE_LEGENDS].join('|')})(?!\\w)`, 'i');

/** Most pages name no colour or style, and this shows it several times faster. */
const NAMES_LOOK = new RegExp(`\\b(?:${COLOUR}|colou?r|${TYPE_STYLE}|${AMBIGUOUS_STYLE})(?!\\w)`, 'i');

export const hasLegend = (text: string): boolean => NAMES_LOOK.test(text) && LEGEND.test(text);

export const LOOKS_NOT_KEPT =
  '[Not kept: bold, italics, underlines and unmarked colours, to which this page may give a meaning.]';
