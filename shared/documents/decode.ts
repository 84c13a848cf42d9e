import { isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';

const likeliestEncoding = (bytes: Uint8Array) =>
  chardet.analyse(bytes).find(({ name }) => iconv.encodingExists(name))?.name ?? 'utf8';

/** chardet takes UTF-8 English with one "é" for Latin-1, so it is asked only about the rest. An early zero is UTF-16. */
export const decode = (bytes: Uint8Array): string =>
  iconv.decode(bytes, isUtf8(bytes) && bytes[0] && bytes[1] ? 'utf8' : likeliestEncoding(bytes));
