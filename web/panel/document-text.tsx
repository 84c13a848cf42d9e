// A page's text looks like Markdown, and is not: a paragraph that starts with "7." is clause 7, and "2*3*4" is a product.
// Only what the parsers themselves add is drawn as such: headings, tables, and the marks of struck and inserted text.
import type { ReactNode } from 'react';
import type { Section } from '../../shared/documents/types.ts';
import type { Span } from './find-quote.ts';

/** A piece of the page, and its offset there. */
interface Piece {
  text: string;
  at: number;
}

const TABLE_OR_LINE = /^\|.*\|\n\|(?:---\|)+$(?:\n\|.*\|$)*|^.+/gm;
const CELL = /(?<=(?<!\\)\|)(?:\\\||[^|])*(?=\|)/g;
const CHANGE = /~~(?=[^\s~])([^~\n]+)~~|\{\+\+(.+?)\+\+\}/g;

const piecesOf = ({ text, at }: Piece, pattern: RegExp): Piece[] =>
  [...text.matchAll(pattern)].map((match) => ({ text: match[0], at: at + match.index }));

const slice = ({ text, at }: Piece, start: number, end?: number): Piece => ({
  text: text.slice(start, end),
  at: at + start,
});

/** The text as it is, with the parts that lie in `marks` marked. */
export function withMarks({ text, at }: Piece, marks: Span[], clean = (part: string) => part): ReactNode[] {
  const nodes: ReactNode[] = [];
  let from = 0;
  for (const mark of marks) {
    const [start, end] = [Math.max(0, mark.start - at), Math.min(text.length, mark.end - at)];
    if (start >= end) continue;
    nodes.push(clean(text.slice(from, start)), <mark key={at + start}>{clean(text.slice(start, end))}</mark>);
    from = end;
  }
  return [...nodes, clean(text.slice(from))];
}

function withChanges(piece: Piece, marks: Span[], clean?: (part: string) => string): ReactNode[] {
  const nodes: ReactNode[] = [];
  let from = 0;
  for (const { 0: whole, 1: struck, index } of piece.text.matchAll(CHANGE)) {
    const [Tag, edge] = struck ? (['del', 2] as const) : (['ins', 3] as const);
    const inner = withMarks(slice(piece, index + edge, index + whole.length - edge), marks, clean);
    nodes.push(...withMarks(slice(piece, from, index), marks, clean), <Tag key={`change ${index}`}>{inner}</Tag>);
    from = index + whole.length;
  }
  return [...nodes, ...withMarks(slice(piece, from), marks, clean)];
}

function Table({ piece, marks }: { piece: Piece; marks: Span[] }) {
  const [header, , ...rows] = piecesOf(piece, /.+/g);
  const rowOf = (row: Piece, Cell: 'th' | 'td') => (
    <tr key={row.at}>
      {piecesOf(row, CELL).map((cell) => (
        <Cell key={cell.at}>{withChanges(cell, marks, (part) => part.replaceAll('\\|', '|'))}</Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{header && rowOf(header, 'th')}</thead>
      <tbody>{rows.map((row) => rowOf(row, 'td'))}</tbody>
    </table>
  );
}

/** A paragraph can start with "#" too, as in "# of rooms", so a heading must also be in the outline, if clipped there. */
function headingIn(line: Piece, sections: readonly Section[]): Piece | undefined {
  const hashes = /^#{1,6} /.exec(line.text)?.[0];
  const heading = hashes ? slice(line, hashes.length) : undefined;
  const isIt = ({ title }: Section) =>
    title.endsWith('…') ? heading?.text.startsWith(title.slice(0, -1)) : heading?.text.includes(title);
  return heading && sections.some(isIt) ? heading : undefined;
}

export function DocumentText({ text, sections, marks }: { text: string; sections: Section[]; marks: Span[] }) {
  return piecesOf({ text, at: 0 }, TABLE_OR_LINE).map((piece) => {
    if (piece.text.includes('\n')) return <Table key={piece.at} piece={piece} marks={marks} />;
    const heading = headingIn(piece, sections);
    const Tag = heading ? 'h3' : 'p';
    const followsBlankLine = text[piece.at - 2] === '\n';
    return (
      <Tag key={piece.at} dir="auto" className={followsBlankLine ? 'apart' : undefined}>
        {withChanges(heading ?? piece, marks)}
      </Tag>
    );
  });
}
