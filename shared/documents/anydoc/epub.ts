import { Parser } from 'htmlparser2';
import { openZip } from '../container.ts';
import { applyStyles, type Styled } from '../html-styles.ts';
import { copyProtected } from '../refusals.ts';
import { inFont } from '../symbol-fonts.ts';
import { codeOf, type Prepared, withCodes } from './prepared.ts';

/** Fonts are often encrypted in a book that anyone can read, so only its chapters count. */
const ENCRYPTED_CHAPTER = /CipherReference[^>]*\.(?:x?html?|xml)["']/i;

const MAY_MARK =
  /<(?:mark|su[bp])\b|line-through|vertical-align\s*:\s*super|symbol|dings|visibility\s*:|background|color\s*[:=]|display\s*:|\shidden\s*=/i;
const HIDING = /display\s*:\s*none/gi;

/** anydoc drops what a style hides, so the style is undone once the text has its mark. */
const unhidden = (css: string) => css.replace(HIDING, 'z-index:0');

function asShown(text: string, { name, look }: Styled): string {
  if (name === 'style') return unhidden(text);
  if (look?.hidden && text.trim()) return `[Hidden text: ${text}]`;
  // Entities are still spelled out here, and their letters are no symbols.
  let shown = text.replace(/&#?\w+;|[^&]+/g, (piece) =>
    piece.startsWith('&') ? piece : inFont(piece, look?.font ?? ''),
  );
  shown = withCodes(shown, look?.designed ? { highlight: look.highlight, shift: look.shift } : (look ?? {}));
  return look?.struck && text.trim() ? `<del>${shown}</del>` : shown;
}

function asOpened(tag: string, { name, fill }: Styled): string {
  const shown = unhidden(tag).replace(/\shidden\s*=\s*(["'])\w*\1/, '');
  return name === 'td' && fill
    ? shown.replace(/(\/?)>$/, (_, isEmpty) => `>${codeOf('fill', fill)}${isEmpty && '</td>'}`)
    : shown;
}

/** The chapter with marks on what it, or a style sheet that it links to, strikes out, raises, colours or hides. */
function withMarks(chapter: string, sheets: readonly { name: string; css: string }[]): string {
  const linked = sheets.filter(({ name }) => chapter.includes(name)).map(({ css }) => css);
  if (![chapter, ...linked].some((text) => MAY_MARK.test(text))) return chapter;
  const root: Styled = { name: '', attributes: {}, children: [] };
  const open = [root];
  const pieces: { element: Styled; start: number; end: number; restate: typeof asShown }[] = [];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name, attributes, children: [] };
        open.at(-1)?.children.push(element);
        open.push(element);
        pieces.push({ element, start: parser.startIndex, end: parser.endIndex + 1, restate: asOpened });
      },
      onclosetag: () => open.pop(),
      ontext(text) {
        open.at(-1)?.children.push(text);
        const start = parser.startIndex;
        if (chapter.startsWith(text, start))
          pieces.push({ element: open.at(-1) ?? root, start, end: start + text.length, restate: asShown });
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  parser.end(chapter);
  applyStyles(root, linked);
  let [marked, done] = ['', 0];
  for (const { element, start, end, restate } of pieces) {
    marked += chapter.slice(done, start) + restate(chapter.slice(start, end), element);
    done = end;
  }
  return marked + chapter.slice(done);
}

export function prepareEpub(bytes: Uint8Array): Prepared {
  const zip = openZip(bytes);
  if (ENCRYPTED_CHAPTER.test(zip.text('META-INF/encryption.xml') ?? '')) throw copyProtected();
  const sheets = zip.names
    .filter((path) => /\.css$/i.test(path))
    .map((path) => ({ path, name: path.slice(path.lastIndexOf('/') + 1), css: zip.text(path) ?? '' }));
  const marked = zip.names
    .filter((name) => /\.x?html?$/i.test(name))
    .flatMap((name) => {
      const chapter = zip.text(name) ?? '';
      const restated = withMarks(chapter, sheets);
      return restated === chapter ? [] : [[name, restated]];
    });
  const shown = sheets.map(({ path, css }) => [path, unhidden(css)]);
  return { bytes: zip.saveWith(Object.fromEntries([...marked, ...shown])) };
}
