import { type Block, oneLine, paragraph } from '../blocks.ts';
import type { LengthMeter } from '../length-limit.ts';
import { comment } from '../marks.ts';
import { attribute, type Element } from '../markup-tree.ts';
import { ofType, type Part } from '../office/archive.ts';
import { paragraphsText } from '../office/run-text.ts';

/** For a reference to a footnote, an endnote or a comment: its mark in the text, and the note if not yet given. */
export type Notes = (element: Element) => { mark: string; blocks: Block[] } | undefined;

const KINDS = ['footnote', 'endnote', 'comment'];

export async function loadNotes(parts: readonly Part[], measure: LengthMeter): Promise<Notes> {
  const unshown = new Map<string, { text: string; author?: string }>();
  for (const kind of KINDS) {
    await ofType(parts, `${kind}s`)?.each([kind], (note) => {
      const text = oneLine(paragraphsText(note));
      measure(text.length);
      unshown.set(`${kind}Reference ${attribute(note, 'id')}`, { text, author: attribute(note, 'author') });
    });
  }
  let footnotes = 0;
  let endnotes = 0;
  return (element) => {
    if (!element.name.endsWith('Reference')) return undefined;
    const key = `${element.name} ${attribute(element, 'id')}`;
    const note = unshown.get(key);
    if (!note) return undefined;
    unshown.delete(key);
    if (element.name === 'commentReference') return { mark: '', blocks: comment(note.author, note.text) };
    // Ids are arbitrary: Word numbers notes in the order of their marks.
    const mark = element.name === 'footnoteReference' ? `[^${++footnotes}]` : `[^e${++endnotes}]`;
    return { mark, blocks: [paragraph(`${mark}: ${note.text}`)] };
  };
}
