// What one page can tell of its headings. Whether they are headings depends on the rest of the document.
import { isCaption } from '../captions.ts';
import { LINE_END_HYPHEN } from '../clean-text.ts';
import type { Candidate, Line } from '../types.ts';
import { isPartOfNumber, numberingOf } from './numbering.ts';
import { isProse, isTableRow, paragraphsOf, SINGLE_SPACING } from './paragraphs.ts';

const MAX_LINES = 3;
const MAX_LENGTH = 160;
/** How many lines further on the text may start, since a subheading can come first. */
const LOOKAHEAD = 3;

const NOT_A_START = /^(?:\p{Ll}+(?![\p{L}])|[^\p{L}\p{N}§"“'‘«¿[])/u;
const NOT_WORDS = /[=@∈≤≥→{}]|https?:|www\.|[,;，。]$/;
/** A contract's clause: "12. Governing Law. This agreement…" */
const RUN_IN =
  /^((?:\d{1,2}\.|(?:Section|SECTION) [\d.]{1,6}) \p{Lu}[\p{L},;/'’-]*(?: (?:\p{Lu}[\p{L},;/'’-]*|\p{Ll}{1,4}|&)){0,8})\. \S/u;

/** The full stop of "1. Mr. Smith was elected" ends no title. */
const ABBREVIATION =
  / (?:Mrs?|Ms|Messrs|Mme|Dr|Prof|Hon|Rev|St|Nos?|Art|Sec|Fig|Vol|Inc|Corp|Co|Ltd|Jr|Sr|vs?|\p{Lu})$/u;

function readsLikeHeading(title: string): boolean {
  if (title.length > MAX_LENGTH) return false;
  const numbering = numberingOf(title);
  const words = numbering?.rest || title;
  // After a number such as 4.2.1, a title may be a command's name in lower case.
  if (isPartOfNumber(words) || (NOT_A_START.test(words) && !numbering?.scheme.includes('.1.'))) return false;
  if (NOT_WORDS.test(words) || isTableRow(words) || isCaption(title)) return false;
  const isSentence = /\p{Ll}[.:]$/u.test(words) && (words.match(/ \p{Ll}{3}/gu)?.length ?? 0) > 3;
  const letters = words.replace(/[^\p{L}\p{M}]/gu, '').length;
  return /\p{L}{3}|\p{Lo}{2}/u.test(words) && letters > words.length / 2 && !isSentence;
}

function titleOf(lines: readonly Line[]): string | undefined {
  if (lines.length > MAX_LINES || lines.some(({ mixed, turned }) => mixed || turned)) return undefined;
  const title = lines
    .map(({ text }) => (text.endsWith(LINE_END_HYPHEN) ? text.slice(0, -1) : `${text} `))
    .join('')
    .trim();
  return readsLikeHeading(title) ? title : undefined;
}

/** The headers of a table's columns stand side by side. */
function isNextCell(cell: Line, line: Line | undefined): boolean {
  if (!line || line.style.size !== cell.style.size || isProse(line)) return false;
  if (numberingOf(cell.text)) return false;
  return (
    Math.abs(line.baseline - cell.baseline) < 3 * cell.style.size &&
    (line.left > cell.right + cell.style.size || line.right < cell.left - cell.style.size) &&
    line.style.bold === cell.style.bold
  );
}

export function candidatesOf(lines: readonly Line[], height: number): Candidate[] {
  return paragraphsOf(lines).flatMap(({ start, own }) => {
    const [first, last, above] = [own[0], own.at(-1), lines[start - 1]];
    if (!first || !last) return [];
    const opening = RUN_IN.exec(first.text)?.[1];
    const runIn = opening && !ABBREVIATION.test(opening) ? opening : undefined;
    const title = runIn ?? titleOf(own);
    if (!title || (!runIn && [above, lines[start + own.length]].some((line) => isNextCell(first, line)))) return [];
    const { style } = runIn ? first : last;
    const drop = above ? first.baseline - above.baseline : height;
    const following = lines.slice(start + own.length, start + own.length + LOOKAHEAD);
    return {
      title,
      style,
      position: first.baseline / height,
      spaced: drop < -style.size || drop > SINGLE_SPACING * Math.min(style.size, above?.style.size ?? 0),
      leadsText: Boolean(runIn) || following.some((line) => line.baseline > last.baseline && isProse(line)),
      runIn: Boolean(runIn),
    };
  });
}
