// What people have added to a PDF: the values in its form, links, and a reviewer's marks. None is part of a page's own text.
import { aside, type Block, textOf } from '../blocks.ts';
import { markerColour, YELLOW } from '../colours.ts';
import { comment, linkNote, quoted, tickBox } from '../marks.ts';
import { heightOf, levelOf, middleOf, sharedWidth, widthOf } from './boxes.ts';
import { cleanLine } from './clean-text.ts';
import { boxOut, type View, xOf, yOf } from './geometry.ts';
import type { MarkedWords } from './markup.ts';
import { colorOut, floatOut, type Handle, OUT, pdfium, stringOf, withBytes } from './pdfium.ts';
import { passageOf } from './phrases.ts';
import type { Box, Markup, Word } from './types.ts';

const [NOTE, LINK, FREE_TEXT, HIGHLIGHT, UNDERLINE, SQUIGGLY, STRIKE_OUT] = [1, 2, 3, 9, 10, 11, 12];
const [STAMP, CARET, POPUP, ATTACHMENT, WIDGET, REDACT] = [13, 14, 16, 17, 20, 28];
/** Lines, squares, circles, polygons, stamps and ink. What they point at or cross out shows only in the picture. */
const DRAWN = [4, 5, 6, 7, 8, STAMP, 15];
const [PUSH_BUTTON, CHECKBOX, RADIO_BUTTON, COMBO_BOX, LIST_BOX, SIGNATURE] = [1, 2, 3, 4, 5, 7];
const HIDDEN = 0x02 | 0x20;
const PASSWORD = 0x2000;
const LONGEST_ADDRESS = 300;
/** In points: how far above a field its label may stand. */
const LABEL_ABOVE = 16;

/** What a reviewer's tool does to the passage that it covers. */
const PASSAGE_TOOLS = new Map<number, Markup>([
  [HIGHLIGHT, { highlighted: YELLOW }],
  [UNDERLINE, { highlighted: YELLOW }],
  [SQUIGGLY, { highlighted: YELLOW }],
  [STRIKE_OUT, { struck: true }],
  [REDACT, { struck: true }],
]);

export interface OpenPage {
  document: Handle;
  /** Null where the document has none. */
  form: Handle;
  page: Handle;
}

export interface Annotations {
  /** Values and boxes, each in its place beside its printed label. */
  values: Word[];
  /** Lines that follow the page's text. */
  notes: string[];
  /** Something is drawn on the page by hand. */
  drawn: boolean;
  /** Where its links are, those within the document too. */
  linked: Box[];
}

export function withForm<T>(document: Handle, use: (form: Handle) => T): T {
  if (!pdfium.FPDF_GetFormType(document)) return use(0);
  const info = pdfium.PDFiumExt_OpenFormFillInfo();
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(document, info);
  try {
    return use(form);
  } finally {
    pdfium.PDFiumExt_ExitFormFillEnvironment(form);
    pdfium.PDFiumExt_CloseFormFillInfo(info);
  }
}

function entryOf(annotation: Handle, name: string): string {
  return withBytes(Buffer.from(`${name}\0`), (key) =>
    stringOf((buffer, length) => pdfium.FPDFAnnot_GetStringValue(annotation, key, buffer, length)),
  );
}

function rectangleOf(annotation: Handle, { matrix }: View): Box {
  pdfium.FPDFAnnot_GetRect(annotation, OUT);
  return boxOut(matrix);
}

/** A box for each line of the passage that an annotation covers. */
function areasOf(annotation: Handle, view: View): Box[] {
  const areas = Array.from({ length: pdfium.FPDFAnnot_CountAttachmentPoints(annotation) }, (_, index) => {
    pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, OUT);
    const xs = [0, 2, 4, 6].map((at) => xOf(view.matrix, floatOut(at), floatOut(at + 1)));
    const ys = [0, 2, 4, 6].map((at) => yOf(view.matrix, floatOut(at), floatOut(at + 1)));
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  });
  return areas.length > 0 ? areas : [rectangleOf(annotation, view)];
}

/** PDFium gives an annotation's own colour only where it has no drawing. Otherwise that drawing has it. */
function markerOf(annotation: Handle) {
  const channels = [OUT, OUT + 4, OUT + 8, OUT + 12];
  if (pdfium.FPDFAnnot_GetColor(annotation, 0, ...channels)) return markerColour(colorOut());
  let object = pdfium.FPDFAnnot_GetObject(annotation, 0);
  while (object && pdfium.FPDFFormObj_CountObjects(object) > 0) object = pdfium.FPDFFormObj_GetObject(object, 0);
  return object && pdfium.FPDFPageObj_GetFillColor(object, ...channels) ? markerColour(colorOut()) : undefined;
}

/** Nothing for a link within the document. */
function addressOf(document: Handle, annotation: Handle): string | undefined {
  const action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation));
  if (!action) return undefined;
  const address = stringOf((buffer, length) => pdfium.FPDFAction_GetURIPath(document, action, buffer, length), 'utf8');
  if (!/^(?:https?:|ftp:|mailto:|tel:|www\.)/i.test(address)) return undefined;
  const whole = address.trim().replace(/\s/g, '%20');
  return whole.length > LONGEST_ADDRESS ? `${whole.slice(0, LONGEST_ADDRESS).toWellFormed()}…` : whole;
}

interface Field {
  /** Its description, or else the name that the form's program knows it by. */
  name: string;
  value: string;
}

function fieldOf(form: Handle, widget: Handle): Field | undefined {
  const read = (get: (...args: number[]) => number) => stringOf((buffer, length) => get(form, widget, buffer, length));
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === PUSH_BUTTON || pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD) return undefined;
  const name = read(pdfium.FPDFAnnot_GetFormFieldAlternateName) || read(pdfium.FPDFAnnot_GetFormFieldName);
  let value = read(pdfium.FPDFAnnot_GetFormFieldValue).trim();
  if (type === CHECKBOX || type === RADIO_BUTTON) {
    // The buttons of a group share one value. Each has its own state, which is what is drawn.
    const own = read(pdfium.FPDFAnnot_GetFormFieldExportValue);
    const state = entryOf(widget, 'AS') || (value === own ? value : 'Off');
    return { name: type === CHECKBOX ? name : `${name} (${own})`, value: tickBox(state !== 'Off') };
  }
  if (type === COMBO_BOX || type === LIST_BOX) {
    // The value may be a code for the words that are shown.
    const shown = Array.from({ length: pdfium.FPDFAnnot_GetOptionCount(form, widget) }, (_, index) =>
      pdfium.FPDFAnnot_IsOptionSelected(form, widget, index)
        ? stringOf((buffer, length) => pdfium.FPDFAnnot_GetOptionLabel(form, widget, index, buffer, length))
        : '',
    );
    value = shown.filter(Boolean).join(', ') || value;
  }
  if (type === SIGNATURE) {
    value = withBytes(Buffer.from('V\0'), (key) => pdfium.FPDFAnnot_HasKey(widget, key)) ? '[Signed]' : '';
  }
  return value ? { name, value: cleanLine(value) } : undefined;
}

/** The text as a word at its place on the page. Nothing, where no printed word is near enough to be its label. */
function placed(text: string, box: Box, words: MarkedWords): Word | undefined {
  const hasLetters = (word: Word) => /[\p{L}\p{N}]/u.test(word.text);
  // The first line of a tall field is level with its label.
  const firstLine = { ...box, bottom: Math.min(box.bottom, box.top + 24) };
  const distance = (word: Word) => Math.abs(word.baseline - levelOf(firstLine)) - sharedWidth(word, box) / 20;
  const [beside] = words
    .within({ ...firstLine, left: -Infinity, right: Infinity })
    .filter((word) => hasLetters(word) && sharedWidth(word, box) < widthOf(word) / 2)
    .sort((a, b) => distance(a) - distance(b));
  const above = words.within({ ...firstLine, top: box.top - LABEL_ABOVE }).findLast(hasLetters);
  const label = beside ?? above;
  if (!label) return undefined;
  const size = beside ? label.style.size : Math.min(11, heightOf(box));
  const isUnderCaption = above && above.baseline > box.top;
  const baseline = beside && !isUnderCaption ? beside.baseline : Math.max(firstLine.bottom - 3, label.baseline + size);
  const right = Math.min(box.right, box.left + size * Math.max(1, text.length / 2));
  const style = { ...label.style, size, font: 'field', bold: false };
  return { text, left: box.left + 1, right, baseline, style, turned: false, joint: '\n' };
}

function commentOf(annotation: Handle, type: number, passage: string): Block[] {
  const text = entryOf(annotation, 'Contents');
  const on = passage && quoted(passage);
  if (type === STAMP) return aside('Stamp', text || entryOf(annotation, 'Name').replace(/^(?:SB|#)/, ''));
  if (type === ATTACHMENT) return aside('Attached file, not read', text || 'no name');
  if (type === CARET) return aside(`Proposed insertion${on && ` after ${on}`}`, text);
  // Some programs copy the passage into the comment.
  return cleanLine(text) === passage ? [] : comment(entryOf(annotation, 'T'), text, on);
}

/** A link's box is often drawn carelessly, and reaches into the words on either side. */
function wordsIn(box: Box, words: MarkedWords): Word[] {
  return words
    .within(box)
    .filter((word) => sharedWidth(word, box) > Math.min(widthOf(word), widthOf(box)) / 3)
    .sort((a, b) => (Math.abs(a.baseline - b.baseline) < a.style.size / 2 ? a.left - b.left : a.baseline - b.baseline));
}

/** The words that a note stands beside, that a caret follows, or that any other annotation covers. */
function wordsAt(box: Box, type: number, words: MarkedWords): Word[] {
  if (type === CARET) return wordsIn({ ...box, top: box.top - 6, left: box.left - 150, right: middleOf(box) }, words);
  if (type !== NOTE && type !== FREE_TEXT) return wordsIn(box, words);
  const level = wordsIn({ ...box, left: -Infinity, right: Infinity }, words);
  const [nearest] = level.toSorted((a, b) => sharedWidth(b, box) - sharedWidth(a, box));
  return level.filter(({ baseline }) => baseline === nearest?.baseline);
}

/** An address without what print leaves out of it, or adds at the end of a line. */
const bare = (address: string) => address.toLowerCase().replace(/(?:https?:\/\/|mailto:|tel:|www\.)|[\s/\ufffe-]/g, '');

/** Marks the words that annotations cover, and returns what they add. */
export function annotationsOf({ document, form, page }: OpenPage, view: View, words: MarkedWords): Annotations {
  const found: Annotations = { values: [], notes: [], drawn: false, linked: [] };
  const links = new Map<string, Word[]>();

  const addField = (widget: Handle) => {
    const field = fieldOf(form, widget);
    if (!field) return;
    const word = placed(field.value, rectangleOf(widget, view), words);
    if (word) found.values.push(word);
    else found.notes.push(cleanLine(`[Form field] ${field.name}: ${field.value}`));
  };

  const addLink = (annotation: Handle) => {
    found.linked.push(rectangleOf(annotation, view));
    const address = addressOf(document, annotation);
    if (!address) return;
    const covered = areasOf(annotation, view).flatMap((area) => wordsIn(area, words));
    // A link that runs over two lines is two annotations.
    links.set(address, [...new Set([...(links.get(address) ?? []), ...covered])]);
  };

  const addRemark = (annotation: Handle, type: number) => {
    const colour = type === HIGHLIGHT && markerOf(annotation);
    const markup = colour ? { highlighted: colour } : PASSAGE_TOOLS.get(type);
    const areas = areasOf(annotation, view);
    if (markup) for (const area of areas) words.mark({ ...area, markup });
    const covered = areas.flatMap((area) => wordsAt(area, type, words));
    found.notes.push(...commentOf(annotation, type, passageOf(covered)).map(textOf));
    found.drawn ||= DRAWN.includes(type);
  };

  const count = pdfium.FPDFPage_GetAnnotCount(page);
  for (let index = 0; index < count; index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const type = pdfium.FPDFAnnot_GetSubtype(annotation);
    if (annotation && type !== POPUP && !(pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN)) {
      if (type === WIDGET) addField(annotation);
      else if (type === LINK) addLink(annotation);
      else addRemark(annotation, type);
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
  for (const [address, covered] of links) {
    const text = passageOf(covered);
    if (!bare(text).includes(bare(address))) found.notes.push(...linkNote(text, address).map(textOf));
  }
  return found;
}
