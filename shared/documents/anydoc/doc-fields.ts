// anydoc drops a .doc's tick boxes, lists of choices and embedded objects without a word. Each is a field, whose code
// leaves room to write what it shows. The offsets and codes are those of [MS-DOC].
import { range } from '../../numbers.ts';
import { aside, type Block } from '../blocks.ts';
import { tickBox } from '../marks.ts';
import { PROPERTY, type Run } from './doc-runs.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: These characters enclose a field, and stand for its data.
const FIELD = /\x13 *(FORMCHECKBOX|FORMDROPDOWN|EMBED)[^\x13-\x15]{0,80}(?:\x14(\x01?))?\x15/g;
/** An optional hyphen, which nobody sees. */
const PADDING = '\x1f';
/** Where a form field's data has its flags, and the first of its texts. */
const FORM = { flags: 72, name: 78 };
const AS_DEFAULT = 25;
const TEXTS_BEFORE_CHOICES = 5;

/** The number of the field's state, and the choices that it has if it is a list. */
function formOf(data: Buffer, isList: boolean): { state: number; choices: string[] } {
  let at = FORM.name;
  const nextText = (ending: number) => {
    const [start, length] = [at + 2, 2 * data.readUInt16LE(at)];
    at = start + length + ending;
    return data.toString('utf16le', start, start + length);
  };
  nextText(2);
  const chosen = (data.readUInt16LE(FORM.flags) >> 2) & 31;
  const state = chosen === AS_DEFAULT ? data.readUInt16LE(at) : chosen;
  if (!isList) return { state, choices: [] };
  at += 2;
  for (const _ of range(1, TEXTS_BEFORE_CHOICES)) nextText(2);
  const count = data.readUInt16LE(at + 2);
  at += 6;
  return { state, choices: range(1, count).map(() => nextText(0)) };
}

/** The ways to write what a field shows, the best first. */
function formsOf(kind: string, data: Buffer | undefined): string[] {
  if (kind === 'EMBED') return ['[Not kept: object]', '[Object]'];
  try {
    const { state, choices } = formOf(data ?? Buffer.of(), kind === 'FORMDROPDOWN');
    return kind === 'FORMDROPDOWN'
      ? [choices[state] ?? '', '[See the end]']
      : [tickBox(state === 1), state === 1 ? '[x]' : '[ ]'];
  } catch {
    // The field's data is missing or cut short.
    return ['[Not kept]'];
  }
}

/** Writes over each such field, and gives a note for each choice that had no room. */
export function spellFields(
  main: Buffer,
  data: Buffer | undefined,
  runs: readonly Run[],
  widthAt: (offset: number) => number,
): Block[] {
  const places = new Map(runs.map(({ start, properties }) => [start, properties.get(PROPERTY.dataPlace)]));
  const end = runs.reduce((last, run) => Math.max(last, run.end), 0);
  return (['latin1', 'utf16le'] as const).flatMap((encoding, isWide) =>
    Array.from(main.toString(encoding, 0, end).matchAll(FIELD)).flatMap(
      ({ 0: field, 1: kind = '', 2: picture = '', index }) => {
        const width = isWide + 1;
        if (widthAt(width * index) !== width) return [];
        const place = places.get(width * (index + field.indexOf('\x01')))?.readUInt32LE(2);
        const forms = formsOf(kind, place === undefined ? undefined : data?.subarray(place));
        // An object's picture stays where it is, just before the end of its field.
        const room = field.length - picture.length - 1;
        const fits = (form: string) => form.length <= room && Buffer.from(form, encoding).toString(encoding) === form;
        const shown = forms.find(fits) ?? '';
        main.write(shown.padEnd(room, PADDING) + picture + PADDING, width * index, encoding);
        return kind === 'FORMDROPDOWN' && shown !== forms[0] ? aside('Chosen in a list above', forms[0] ?? '') : [];
      },
    ),
  );
}
