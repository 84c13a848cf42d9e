import { type Block, oneLine, paragraph, textOf } from '../blocks.ts';
import { comment } from '../marks.ts';
import { attribute, childrenOf, type Element, findAll } from '../markup-tree.ts';
import { ofType, type Part } from '../office/archive.ts';
import { isTrue } from '../office/run-text.ts';

/**
 * For a reference to a footnote, an endnote or a comment: its mark in the text, and the note if not yet given.
 * `passage` is what a comment is about.
 */
export type Notes = (reference: Element, passage?: string) => { mark: string; blocks: Block[] } | undefined;

/** Gives what reads the notes in a part, which has links and images of its own. */
type NoteReaders = (part: Part) => Promise<(note: Element) => Block[]>;

const KINDS = ['footnote', 'endnote', 'comment'];

export async function loadNotes(parts: readonly Part[], readerOf: NoteReaders): Promise<Notes> {
  // A comment's state is kept apart from it, under the id of its last paragraph.
  const states = childrenOf(await ofType(parts, 'commentsExtended')?.root());
  const resolved = new Set(
    states.filter((state) => isTrue(attribute(state, 'done'))).map((state) => attribute(state, 'paraId')),
  );
  const unshown = new Map<string, { text: string; author?: string }>();
  for (const kind of KINDS) {
    const part = ofType(parts, `${kind}s`);
    if (!part) continue;
    const read = await readerOf(part);
    await part.each([kind], (note) => {
      const state = resolved.has(attribute(findAll(note, 'p').at(-1), 'paraId')) ? ' (resolved)' : '';
      const text = oneLine(read(note).map(textOf).join(' ')) + state;
      unshown.set(`${kind}Reference ${attribute(note, 'id')}`, { text, author: attribute(note, 'author') });
    });
  }
  let footnotes = 0;
  let endnotes = 0;
  return (reference, passage) => {
    const key = `${reference.name} ${attribute(reference, 'id')}`;
    const note = unshown.get(key);
    if (!note) return undefined;
    unshown.delete(key);
    if (reference.name === 'commentReference') return { mark: '', blocks: comment(note.author, note.text, passage) };
    // Ids are arbitrary: Word numbers notes in the order of their marks.
    const mark = reference.name === 'footnoteReference' ? `[^${++footnotes}]` : `[^e${++endnotes}]`;
    return { mark, blocks: [paragraph(`${mark}: ${note.text}`)] };
  };
}
