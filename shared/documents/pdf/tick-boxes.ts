// Boxes and radio buttons that a page draws with lines, as a printed form or a web page does.

import { isBlank } from '../colours.ts';
import { tickBox } from '../marks.ts';
import { contains, heightOf, holds, sharedHeight, sharedWidth, widthOf } from './boxes.ts';
import type { MarkedWords } from './markup.ts';
import type { Box, Mark, Word } from './types.ts';

/** In points. */
const SIDE = { least: 5.5, most: 20 };
const MOST_BOXES = 300;
const EMPTY_BOX = /[☐□❑❏]/;
const TICK = /^[xX×✓✔✗✘✕✖√●•■]$/;
/** In font sizes: how near a label must be to show that a circle is a button. */
const LABEL_GAP = 2;

function isBoxSized(mark: Mark): boolean {
  const side = widthOf(mark);
  return (
    side >= SIDE.least && side <= SIDE.most && mark.kind !== 'image' && Math.abs(side - heightOf(mark)) < 0.15 * side
  );
}

/** The squares in which a form takes one letter each touch their neighbours, as a table's cells do. */
const touches = (a: Box, b: Box) => sharedWidth(a, b) > -1 && sharedHeight(a, b) > -1;

export interface DrawnBoxes {
  boxes: Word[];
  /** The marks that are no part of a box. */
  others: Mark[];
}

/** Takes the letters that tick a box out of the words. */
export function drawnBoxesOf(marks: Mark[], words: MarkedWords): DrawnBoxes {
  const sized = marks.filter(isBoxSized);
  if (sized.length === 0 || sized.length > MOST_BOXES) return { boxes: [], others: marks };
  const outermost = sized.filter(
    (mark, index) => !sized.some((other, at) => at < index && contains(other, mark, 0.3 * widthOf(other))),
  );
  const small = marks.filter((mark) => widthOf(mark) < 1.5 * SIDE.most && heightOf(mark) < 1.5 * SIDE.most);
  const found = outermost.flatMap((mark) => {
    const side = widthOf(mark);
    const level = words.within({ ...mark, left: -Infinity, right: Infinity });
    const inside = level.filter((word) => holds(mark, word));
    const [label] = level
      .filter((word) => !inside.includes(word))
      .sort((a, b) => sharedWidth(b, mark) - sharedWidth(a, mark));
    const isAlone = !outermost.some((other) => other !== mark && touches(mark, other));
    if (!label || !isAlone || sharedWidth(label, mark) > 1 || inside.some(({ text }) => !TICK.test(text))) return [];
    const parts = small.slice(small.indexOf(mark) + 1).filter((other) => contains(mark, other, 0.4 * side));
    // A border that is drawn on its own has the box's size. A cross from corner to corner has too, but slants.
    const isBorder = (other: Mark) =>
      other.kind !== 'image' &&
      Math.abs(widthOf(other) - side) < 0.2 * side &&
      (other.kind === 'shape') === (mark.kind === 'shape');
    const strokes = parts.filter((other) => !isBorder(other) && !(other.kind === 'block' && isBlank(other.fill)));
    const outline = [mark, ...parts.filter(isBorder)];
    const isEmpty = outline.some(({ outlined }) => outlined) && outline.every(({ fill }) => isBlank(fill));
    const isTicked = inside.length + strokes.length > 0;
    const isLabelled = -sharedWidth(label, mark) < LABEL_GAP * label.style.size && /\p{L}/u.test(label.text);
    const isPlain = isEmpty && mark.kind !== 'shape';
    return isPlain || (isLabelled && (isEmpty || isTicked))
      ? {
          mark,
          label,
          isTicked,
          isPlain: isPlain && (isLabelled || (sized.length > 1 && level.some(({ text }) => /\p{L}{2}/u.test(text)))),
          inside,
          parts,
        }
      : [];
  });
  // A circle or a filled square may be a bullet or an icon, unless its like occurs both ticked and empty.
  const sure = found.filter(
    (box) =>
      box.isPlain ||
      found.some((other) => other.isTicked !== box.isTicked && Math.abs(widthOf(other.mark) - widthOf(box.mark)) < 2.5),
  );
  for (const word of sure.flatMap(({ inside }) => inside)) words.remove(word);
  const used = new Set(sure.flatMap(({ mark, parts }) => [mark, ...parts]));
  return {
    boxes: sure.map(({ mark, label, isTicked }) => ({
      text: tickBox(isTicked),
      left: mark.left,
      right: mark.right,
      baseline: label.baseline,
      style: label.style,
      turned: false,
      joint: '\n',
    })),
    others: marks.filter((mark) => !used.has(mark)),
  };
}

/** Ticks each box that is a character and has a letter or a stroke printed over it. */
export function tickPrintedBoxes(runs: readonly Word[], marks: readonly Mark[], words: MarkedWords): void {
  for (const run of runs.filter(({ text }) => EMPTY_BOX.test(text)).slice(0, MOST_BOXES)) {
    for (const word of words.wordsOf(run).filter(({ text }) => EMPTY_BOX.test(text.charAt(0)))) {
      const { size } = word.style;
      const box = {
        left: word.left,
        right: Math.min(word.right, word.left + size),
        top: word.baseline - size,
        bottom: word.baseline + size / 4,
      };
      const letter = words.within(box).find((other) => TICK.test(other.text) && holds(box, other));
      const isStruck = marks.some(
        (mark) => mark.kind === 'shape' && contains(box, mark, size / 2) && sharedWidth(box, mark) > 0,
      );
      if (letter) words.remove(letter);
      if (letter || isStruck) words.replace(word, tickBox(true) + word.text.slice(1));
    }
  }
}
