import { Parser } from 'htmlparser2';
import { openZip } from '../container.ts';
import { applyStyles, type Styled } from '../html-styles.ts';
import { copyProtected } from '../refusals.ts';
import { inColour } from '../spans.ts';
import type { Prepared } from './prepared.ts';

/** Fonts are often encrypted in a book that anyone can read, so only its chapters count. */
const ENCRYPTED_CHAPTER = /CipherReference[^>]*\.(?:x?html?|xml)["']/i;
const RAISED_FIGURE = /<sup\b[^>]{0,200}>(?=[-−+]?\d)/g;

const MAY_HIGHLIGHT = /<mark\b|background|color\s*:/i;

/** The chapter with marks around what it, or a style sheet that it links to, highlights. */
function withHighlights(chapter: string, sheets: readonly { name: string; css: string }[]): string {
  const linked = sheets.filter(({ name }) => chapter.includes(name)).map(({ css }) => css);
  if (![chapter, ...linked].some((text) => MAY_HIGHLIGHT.test(text))) return chapter;
  const root: Styled = { name: '', attributes: {}, children: [{ name: 'style', attributes: {}, children: linked }] };
  const open = [root];
  const texts: { parent?: Styled; start: number; end: number }[] = [];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { name, attributes, children: [] };
        open.at(-1)?.children.push(element);
        open.push(element);
      },
      onclosetag: () => open.pop(),
      ontext(text) {
        open.at(-1)?.children.push(text);
        if (chapter.startsWith(text, parser.startIndex))
          texts.push({ parent: open.at(-1), start: parser.startIndex, end: parser.startIndex + text.length });
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  parser.end(chapter);
  applyStyles(root);
  let [marked, done] = ['', 0];
  for (const { parent, start, end } of texts) {
    if (!parent?.look?.highlight || parent.name === 'style') continue;
    marked += chapter.slice(done, start) + inColour(chapter.slice(start, end), parent.look.highlight);
    done = end;
  }
  return marked + chapter.slice(done);
}

export function prepareEpub(bytes: Uint8Array): Prepared {
  const zip = openZip(bytes);
  if (ENCRYPTED_CHAPTER.test(zip.text('META-INF/encryption.xml') ?? '')) throw copyProtected();
  const sheets = zip.names
    .filter((path) => /\.css$/i.test(path))
    .map((path) => ({ name: path.slice(path.lastIndexOf('/') + 1), css: zip.text(path) ?? '' }));
  const marked = zip.names
    .filter((name) => /\.x?html?$/i.test(name))
    .flatMap((name) => {
      const chapter = zip.text(name) ?? '';
      const restated = withHighlights(chapter, sheets).replace(RAISED_FIGURE, '$&^');
      return restated === chapter ? [] : [[name, restated]];
    });
  return { bytes: zip.saveWith(Object.fromEntries(marked)) };
}
