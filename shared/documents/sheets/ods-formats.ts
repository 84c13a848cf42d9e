// SheetJS misreads two kinds of number format in an .ods: those with sections, such as an accountant's, and those
// that scale a number. They are restated for it, or an amount would lose its currency, and 2.5 m would read 2500000 m.
import { unescape as unescapeQuery } from 'node:querystring';
import { decodeXML } from 'entities/decode';

/** Stands for a division by a thousand while SheetJS reads the format, since it puts all text in quotes. */
const THOUSANDS = '~thousands~';
const SCALED = /<number:number [^<>]*number:display-factor="1((?:000)+)"[^<>]*\/>/g;
const SECTIONS = /(?:<style:map style:condition="value\(\)[^"]*"[^<>]*\/>\s*)+/g;
/** SheetJS writes the character that fills a cell's spare width so that it would read as part of the unit. */
const FILLER = /<(number|loext):fill-character>[^<]*<\/\1:fill-character>/g;
const BY_SIGN = ['>0', '<0', '=0'];

/** Likewise for the conditions of the sections, which are listed at the format's end. */
const CONDITIONS = /"~if~([^"]*)"$/;
/** LibreOffice's way to say "any number". */
const ALWAYS = /^<=1\.79\d*E\+308$/;
const SECTION = /(?:"[^"]*"|\\.|[^;])+/g;

/** SheetJS knows one condition, and puts the section that has it before those that it has already. */
function restatedSections(maps: string): string {
  const sections = maps.match(/<style:map (?:"[^"]*"|[^">])*>/g) ?? [];
  const conditions = sections.map((map) => decodeXML(/value\(\)([^"]*)/.exec(map)?.[1] ?? ''));
  const isPlain = conditions.every((one, index) => one.replace('>=0', '>0') === BY_SIGN[index] || ALWAYS.test(one));
  const listed = isPlain ? '' : `<number:text>~if~${encodeURIComponent(conditions.join('~'))}</number:text>`;
  const restated = sections.reverse().map((map) => map.replace(/value\(\)[^"]*/, 'value()&gt;=0'));
  return listed + restated.join('');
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
export function asExcelFormat(format: string): string {
  const conditions =
    CONDITIONS.exec(format)?.[1]
      ?.split('~')
      .map((one) => unescapeQuery(one)) ?? [];
  return format
    .replaceAll(`"${THOUSANDS}"`, ',')
    .replace(CONDITIONS, '')
    .replace(SECTION, (section) => (conditions.length > 0 ? `[${conditions.shift()}]${section}` : section));
}
