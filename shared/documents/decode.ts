import { isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';

/** Valid UTF-8 is not put to the vote: chardet takes English with one "é" for Latin-1. Zero bytes mean UTF-16 or 32. */
export const decode = (bytes: Uint8Array): string =>
  iconv.decode(bytes, isUtf8(bytes) && !bytes.includes(0) ? 'utf8' : (chardet.detect(bytes) ?? 'utf8'));
