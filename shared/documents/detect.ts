import { stripVTControlCharacters } from 'node:util';
import { fileTypeFromBuffer } from 'file-type';
import { DogearError } from '../errors.ts';
import { decode } from './decode.ts';
import { damaged, locked } from './refusals.ts';
import type { Format } from './types.ts';

const SAMPLE_BYTES = 4096;
const PDF_MARGIN = 1024;
/** A binary file has a control code this early, even where kilobytes of text follow. */
const HEADER_BYTES = 64;
const CHARACTERS_PER_STRAY = 80;
/** Where a zip says what kind of document it is. file-type reads no larger one. */
const TYPE_ENTRIES = ['[Content_Types].xml', 'mimetype'];
const TYPE_ENTRY_BYTES = 2 ** 20;

/** By file-type's name for the content. Templates, shows and files with macros hold the same parts. */
const READABLE: Partial<Record<Format, string[]>> = {
  docx: ['docx', 'docm', 'dotx', 'dotm'],
  pptx: ['pptx', 'pptm', 'potx', 'potm', 'ppsx', 'ppsm'],
  xlsx: ['xlsx', 'xlsm', 'xltx', 'xltm'],
  odt: ['odt', 'ott'],
  ods: ['ods', 'ots'],
  odp: ['odp', 'otp'],
  epub: ['epub'],
  rtf: ['rtf'],
  tiff: ['tif'],
  heic: ['heic'],
  avif: ['avif'],
  png: ['png', 'apng'],
  jpeg: ['jpg'],
  gif: ['gif'],
  webp: ['webp'],
};

const ADVICE: [types: string[], advice: string][] = [
  [['pages'], 'Save it as .docx or PDF.'],
  [['numbers'], 'Save it as .xlsx or CSV.'],
  [['key'], 'Save it as .pptx or PDF.'],
  [['bmp', 'psd', 'jxl', 'jp2', 'ico'], 'Save it as PNG or JPEG.'],
  [['zip', 'gz', 'tar', 'tar.gz', '7z', 'rar', 'bz2', 'xz', 'zst'], 'Unpack it and upload the files inside.'],
  [['mobi', 'odg', 'vsd', 'vsdx', 'pub', 'ps', 'eps'], 'Save it as PDF.'],
];
const GENERAL_ADVICE = 'Upload a PDF, an Office or OpenDocument file, a mail, a table, a text or an image.';

/** Old Office files, Outlook's mail and locked new files share a container. Its own streams tell them apart. */
const STREAMS: Partial<Record<Format, string[]>> = {
  doc: ['WordDocument'],
  ppt: ['PowerPoint Document'],
  xls: ['Workbook', 'Book'],
  msg: ['__properties_version1.0'],
};

const TEXT_FORMATS: Partial<Record<Format, string[]>> = {
  md: ['md', 'markdown', 'mdx'],
  csv: ['csv', 'tsv', 'tab'],
  html: ['html', 'htm', 'xhtml'],
  txt: ['txt'],
  eml: ['eml', 'mht', 'mhtml'],
  ipynb: ['ipynb'],
};
const HTML_START = /^\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html)[\s>]/i;

const MAIL_START = /^(?=[\w-]+:)(?=(?:.+\r?\n)*?(?:MIME-Version|Message-ID|Received):)/i;
const NOTEBOOK_START = /^\s*\{\s*"cells"\s*:\s*\[\s*\{[\s\S]*"cell_type"/;
const EXCEL_XML_START = /^\s*<\?xml[\s\S]{0,200}<(?:ss:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet/;

const formatFor = (table: Partial<Record<Format, string[]>>, type: string) =>
  (Object.keys(table) as Format[]).find((format) => table[format]?.includes(type));

function unsupported(type: string | undefined): DogearError {
  const advice = ADVICE.find(([types]) => types.includes(type ?? ''))?.[1] ?? GENERAL_ADVICE;
  const what = type ? `a .${type} file` : 'binary data of an unknown type';
  return new DogearError('unsupported_format', `This is ${what}, which is not supported. ${advice}`);
}

async function containerFormat(bytes: Buffer, extension: string): Promise<Format> {
  const { has } = await (await import('./container.ts')).openContainer(bytes);
  if (has('EncryptedPackage')) throw locked();
  const format = (Object.keys(STREAMS) as Format[]).find((known) => STREAMS[known]?.some(has));
  if (format) return format;
  throw extension in STREAMS ? damaged() : unsupported(extension || undefined);
}

/**
 * file-type reads a zip from its start, and gives up after a megabyte of entries that do not state their size.
 * Google Docs writes such entries, and puts the one that names the type last. So it is shown that alone.
 */
async function withoutBulk(bytes: Buffer): Promise<Uint8Array> {
  if (bytes.toString('latin1', 0, 2) !== 'PK') return bytes;
  const { unzipSync, zipSync } = await import('fflate');
  try {
    const entries = unzipSync(bytes, {
      filter: ({ name, originalSize }) => TYPE_ENTRIES.includes(name) && originalSize <= TYPE_ENTRY_BYTES,
    });
    return Object.keys(entries).length > 0 ? zipSync(entries, { level: 0 }) : bytes;
  } catch {
    // A zip that was cut short has no directory, but its start may still name the type.
    return bytes;
  }
}

/** Readers accept a PDF behind a few stray bytes. Its end tells such a file from a text that mentions the mark. */
function isPdf(bytes: Buffer): boolean {
  const start = bytes.subarray(0, PDF_MARGIN).indexOf('%PDF-');
  return start === 0 || (start > 0 && bytes.subarray(-PDF_MARGIN).includes('startxref'));
}

/** Counts the characters that do not belong in text: control codes, and those that Unicode leaves unused. */
const straysIn = (sample: string) =>
  stripVTControlCharacters(sample).match(/(?![\s\x80-\x9f])[\p{Cc}\p{Cn}\p{Co}\p{Cs}]/gu)?.length ?? 0;

const isMostlyText = (sample: string) => straysIn(sample) <= Math.round(sample.length / CHARACTERS_PER_STRAY);

function textFormat(sample: string, extension: string): Format {
  if (sample.startsWith('{\\rtf')) return 'rtf';
  if (EXCEL_XML_START.test(sample)) return 'xls';
  const named = formatFor(TEXT_FORMATS, extension);
  if (named) return named;
  if (HTML_START.test(sample)) return 'html';
  if (MAIL_START.test(sample)) return 'eml';
  if (NOTEBOOK_START.test(sample)) return 'ipynb';
  // Programs export a web page or a plain table under this ending, since Excel opens either.
  if (extension === 'xls') return /^\s*</.test(sample) ? 'html' : 'csv';
  return 'txt';
}

/** The format of a file by its content. Its name only decides between the formats that are text. */
export async function detectFormat(content: Uint8Array, filename: string): Promise<Format> {
  if (content.length === 0) throw new DogearError('empty_file', 'The file is empty.');
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (isPdf(bytes)) return 'pdf';

  const extension = /\.(\w{1,8})$/.exec(filename)?.[1]?.toLowerCase() ?? '';
  const start = bytes.subarray(0, SAMPLE_BYTES);
  // Text comes first, because signatures are short: a CSV that starts with "BMI" has a bitmap's.
  // An early stray gives the signature its say, since an uncompressed zip or a picture's metadata is nearly all text.
  const sample = start.toString('latin1');
  const startsClean = straysIn(stripVTControlCharacters(sample).slice(0, HEADER_BYTES)) === 0;
  if (startsClean && isMostlyText(sample)) return textFormat(decode(start), extension);

  const type = (await fileTypeFromBuffer(await withoutBulk(bytes)).catch(() => undefined))?.ext;
  const format = formatFor(READABLE, type ?? '');
  if ((format === 'xlsx' || type === 'zip') && bytes.includes('xl/workbook.bin')) return 'xlsb';
  if (format) return format;
  // UTF-16 looks binary until it is decoded, and its byte order mark passes for MPEG audio.
  if ((!type || type === 'xml' || type === 'mp1') && isMostlyText(decode(start))) {
    return textFormat(decode(start), extension);
  }
  if (type === 'cfb') return containerFormat(bytes, extension);
  // A TIFF has its directory at its end, so one that was cut short is not recognised.
  if (!type && extension.startsWith('tif')) throw damaged();
  if (type !== 'zip') throw unsupported(type);
  if (formatFor(READABLE, extension)) throw damaged();
  throw unsupported(ADVICE.some(([types]) => types.includes(extension)) ? extension : type);
}
