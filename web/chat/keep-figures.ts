// Markdown changes figures in two ways, and a reply that quotes a document must not: it numbers the items of a list
// afresh, so that clauses 3, 7 and 12 become 3, 4 and 5, and it reads "2*3*4" as 234 with an emphasis.
import type { List, Nodes, Root } from 'mdast';

function keepNumbers({ children }: List, source: string): void {
  const numbers = children.map(({ position }) => Number.parseInt(source.slice(position?.start.offset), 10));
  // To write "1." before every item is a common way to ask for counting.
  if (new Set(numbers).size === 1) return;
  for (const [index, item] of children.entries()) item.data = { hProperties: { value: String(numbers[index]) } };
}

function mend(node: Nodes, source: string): void {
  if (node.type === 'list' && node.ordered) keepNumbers(node, source);
  if (!('children' in node)) return;
  for (const [index, child] of node.children.entries()) {
    const [start = 0, end] = [child.position?.start.offset, child.position?.end.offset];
    const isProduct = /^[\d)]\*+[\d(]/.test(source.slice(Math.max(0, start - 1), end));
    const isEmphasis = child.type === 'emphasis' || child.type === 'strong';
    if (isEmphasis && isProduct) node.children[index] = { type: 'text', value: source.slice(start, end) };
    else mend(child, source);
  }
}

/** A plugin for remark. */
export const keepFigures = () => (root: Root, file: { value: unknown }) => mend(root, String(file.value));
