// A paragraph reads as if its tracked changes were accepted, so that it can be quoted and searched. What they delete
// follows it in a note, among the words that it stood between.
import type { Block } from '../blocks.ts';
import { trackedChange } from '../marks.ts';
import { hiddenNotes, markedText, plainText, type Span, stretchesOf } from '../spans.ts';

const CONTEXT_CHARACTERS = 30;

export const isShown = ({ look }: Span) => !look.hidden && look.change !== 'deleted';

/** The words at the start and at the end of a text, or at one of them. */
function shortened(text: string, keepsStart: boolean, keepsEnd: boolean): string {
  if (text.length <= (Number(keepsStart) + Number(keepsEnd)) * CONTEXT_CHARACTERS + 10) return text;
  const start = keepsStart ? text.slice(0, CONTEXT_CHARACTERS).replace(/ \S*$/, '') : '';
  const end = keepsEnd ? text.slice(-CONTEXT_CHARACTERS).replace(/^\S* /, '') : '';
  return `${start}…${end}`.toWellFormed();
}

function changeNote(spans: readonly Span[]): Block[] {
  const changed = spans.filter(({ text, look }) => look.change && text.trim());
  if (changed.length === 0) return [];
  const stretches = stretchesOf(spans, 'change');
  const excerpt = stretches.flatMap((stretch, index): Span[] => {
    const change = stretch[0]?.look.change;
    if (change === 'deleted') return stretch;
    const text = shortened(
      plainText(stretch),
      Boolean(change) || index > 0,
      Boolean(change) || index < stretches.length - 1,
    );
    return [{ text, look: { change } }];
  });
  const authors = new Set(changed.flatMap(({ look }) => look.author || []));
  return trackedChange([...authors].join(', '), markedText(excerpt));
}

/** The notes on what a paragraph has pending or hidden. */
export function notesOnUnshown(spans: readonly Span[]): Block[] {
  if (!spans.some(({ look }) => look.change || look.hidden)) return [];
  return [...changeNote(spans.filter(({ look }) => !look.hidden)), ...hiddenNotes(spans)];
}
