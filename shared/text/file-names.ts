interface NamedFile {
  uploadId: string;
  filename: string;
}

/** A place where a message names a file. */
export interface FileMention {
  uploadId: string;
  /** The words that name it, in lower case. */
  words: string;
  /** It is named with its ending or by its id. "Annual report" alone may be a file's name, or only the subject. */
  certain: boolean;
}

/** What would make a name part of a longer word. Scripts without case, such as Chinese, put no space around one. */
const JOINS = /[\p{Ll}\p{N}]/u;

/** People type "contract 3" for "Contract_3". */
const loosely = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');

function standsAlone(text: string, start: number, end: number): boolean {
  const joins = (index: number) => JOINS.test(text.charAt(index));
  const continues = (next: number, step: number) => (text[next] === '.' ? joins(next + step) : joins(next));
  return !(joins(start) && continues(start - 1, -1)) && !(joins(end - 1) && continues(end, 1));
}

/**
 * The files that a message names: by name, by id, or by a name without its ending that is more than a plain word.
 * Where one name is part of another, as "report.pdf" is of "old report.pdf", the longer one is meant.
 */
export function filesNamedIn(message: string, files: readonly NamedFile[]): FileMention[] {
  const text = loosely(message);
  const names = files.flatMap(({ uploadId, filename }) => {
    const name = loosely(filename).trim();
    const stem = name.replace(/\.\w{1,5}$/, '');
    const isTelling = (words: string) => words.length > 3 && /[^\p{Ll}\p{M}]/u.test(words);
    return [
      ...(stem === name ? [] : [{ uploadId, words: name, certain: true }]),
      ...(isTelling(stem) ? [{ uploadId, words: stem, certain: false }] : []),
      ...(isTelling(uploadId) ? [{ uploadId, words: loosely(uploadId), certain: true }] : []),
    ];
  });
  // The length of the name that each character belongs to. Two files of one name are both meant.
  const taken = new Uint16Array(text.length);
  return names
    .sort((a, b) => b.words.length - a.words.length)
    .filter(({ words }) => {
      let found = false;
      for (let start = text.indexOf(words); start >= 0; start = text.indexOf(words, start + words.length)) {
        const end = start + words.length;
        if ((taken[start] ?? 0) > words.length || !standsAlone(text, start, end)) continue;
        taken.fill(words.length, start, end);
        found = true;
      }
      return found;
    });
}

/** A message without the file names in it, which say where to look and not what for. */
export function withoutFileNames(message: string, mentions: readonly FileMention[]): string {
  const patterns = mentions
    .filter(({ certain }) => certain)
    .map(({ words }) => words.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(' ', '[\\s_-]+'));
  return patterns.length ? message.normalize('NFKC').replace(new RegExp(patterns.join('|'), 'giu'), ' ') : message;
}
