// SheetJS misreads two kinds of number format in an .ods: those of over two sections, such as an accountant's, and those
// that scale a number. They are restated for it, or an amount would lose its currency, and 2.5 m would read 2500000 m.

/** Stands for a division by a thousand while SheetJS reads the format, since it puts all text in quotes. */
const THOUSANDS = '~thousands~';
const SCALED = /<number:number [^<>]*number:display-factor="1((?:000)+)"[^<>]*\/>/g;
const SECTIONS = /(?:<style:map style:condition="value\(\)[^"]*"[^<>]*\/>\s*)+/g;
/** SheetJS writes the character that fills a cell's spare width so that it would read as part of the unit. */
const FILLER = /<(number|loext):fill-character>[^<]*<\/\1:fill-character>/g;
const BY_SIGN = ['value()>0', 'value()<0', 'value()=0'];

/** SheetJS knows one condition, and puts the section that has it before those that it has already. */
function restatedSections(maps: string): string {
  const sections = maps.match(/<[^<>]*>/g) ?? [];
  const isBySign = sections.every((map, index) =>
    map.replace('&gt;', '>').replace('&lt;', '<').replace('>=0', '>0').includes(`"${BY_SIGN[index]}"`),
  );
  if (!isBySign) return '';
  return sections
    .reverse()
    .map((map) => map.replace(/value\(\)[^"]*/, 'value()&gt;=0'))
    .join('');
}

export const withPlainFormats = (xml: string): string =>
  xml
    .replace(FILLER, '')
    .replace(SECTIONS, restatedSections)
    .replace(
      SCALED,
      (number, zeros: string) => number + `<number:text>${THOUSANDS}</number:text>`.repeat(zeros.length / 3),
    );

/** A format that SheetJS has read from a restated file, as Excel writes it. */
export const asExcelFormat = (format: string) => format.replaceAll(`"${THOUSANDS}"`, ',');
