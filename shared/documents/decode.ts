import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

const DETECTION = {
  encodingEra: chardet.EncodingEra.MODERN_WEB,
  preferSuperset: true,
  // A file's first accent may stand on its last line.
  maxBytes: Number.MAX_SAFE_INTEGER,
  // iconv-lite knows none of these names. The first is then reported as plain UTF-8.
  excludeEncodings: [
    'utf-8-sig',
    'euc_jis_2004',
    'shift_jis_2004',
    'iso2022_jp_2',
    'iso2022_jp_2004',
    'iso2022_jp_ext',
  ],
};

export const decode = (bytes: Uint8Array): string =>
  iconv.decode(Buffer.from(bytes), chardet.detect(bytes, DETECTION).encoding ?? 'utf8');
