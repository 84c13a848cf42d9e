import { aside, type Block, oneLine, paragraph, textOf } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { createCellMeter } from '../length-limit.ts';
import { comment, tickBox } from '../marks.ts';
import { attribute, childAt, childrenOf, type Element, findAll, rawText } from '../markup-tree.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import { drawingBlocks } from '../office/drawing.ts';
import { loadGraphics } from '../office/graphics.ts';
import { isTrue, lookOf, paragraphsText } from '../office/run-text.ts';
import { readTheme, type Theme } from '../office/theme.ts';
import { ImageList } from '../page-images.ts';
import { damaged } from '../refusals.ts';
import type { ParsedFile } from '../types.ts';
import { type CellLook, colourOfFill, colourOfFont, isWhiteFont } from './cell-looks.ts';
import { type Sheet, workbookFile } from './workbook.ts';
import { loadCellReader, stringOf } from './xlsx-cells.ts';
import { Grid, type Place, placeOf } from './xlsx-grid.ts';

/** The usual height of a row. */
const ROW_PIXELS = 20;
/** A rule that colours every second row. */
const STRIPES = /^(?:MOD|ISEVEN|ISODD)\(ROW\(\)/i;

// Each of the next three puts what it finds into the grid, and gives what has no row there.

async function addComments(
  related: readonly Part[],
  grid: Grid,
  people: ReadonlyMap<unknown, string | undefined>,
): Promise<Block[]> {
  const threads = findAll(await ofType(related, 'threadedComment')?.root(), 'threadedComment');
  // Excel repeats each thread as a note, behind a notice for old versions.
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const list = await ofType(related, 'comments')?.root();
  const authors = findAll(list, 'author').map(rawText);
  const notes = findAll(list, 'comment').filter(({ attributes }) => !threaded.has(attributes.ref));
  return [...notes, ...threads].flatMap((note) => {
    const { ref, authorId, personId, done } = note.attributes;
    const author = people.get(personId) ?? authors[Number(authorId)];
    const whole = stringOf(childAt(note, 'text')) || rawText(childAt(note, 'text'));
    // Excel starts a note with its author's name.
    const text = author && whole.startsWith(`${author}:`) ? whole.slice(author.length + 1) : whole;
    const blocks = comment(author, text + (isTrue(done) ? ' (resolved)' : ''), ref);
    return blocks.filter((block) => !grid.addNote(placeOf(ref), textOf(block)));
  });
}

/** Tick boxes and option buttons float over the cells, in the same old markup as the frames of comments. */
async function addTickBoxes(related: readonly Part[], grid: Grid): Promise<Block[]> {
  const left: Block[] = [];
  for (const part of related.filter(({ type, path }) => type === 'vmlDrawing' && path)) {
    await part.each(['shape'], (shape) => {
      const data = childAt(shape, 'ClientData');
      if (!/^(?:Checkbox|Radio)$/.test(data?.attributes.ObjectType ?? '')) return;
      const text = oneLine(
        `${tickBox(rawText(childAt(data, 'Checked')).trim() === '1')} ${rawText(childAt(shape, 'textbox'))}`,
      );
      const [column = 0, , top = 0, topPixels = 0, , , bottom = top, bottomPixels = 0] = rawText(
        childAt(data, 'Anchor'),
      )
        .split(',')
        .map(Number);
      // A box often starts a little above its row, so its middle decides.
      const middle = (top + bottom + (topPixels + bottomPixels) / ROW_PIXELS) / 2;
      const place = { row: Math.floor(middle) + 1, column };
      if (!grid.fill(place, text) && !grid.addNote(place, text)) left.push(paragraph(text));
    });
  }
  return left;
}

function cornerOf(anchor: Element, corner: 'from' | 'to'): Place {
  const numberIn = (name: string) => Number.parseInt(rawText(childAt(anchor, corner, name)), 10);
  return { row: numberIn('row') + 1, column: numberIn('col') };
}

/** Pictures, text boxes and charts. A chart's values are in the cells already, so only its title is kept. */
async function addDrawings(related: readonly Part[], grid: Grid, images: ImageList): Promise<Block[]> {
  const drawing = ofType(related, 'drawing');
  const graphics = await loadGraphics((await drawing?.related()) ?? [], images);
  const root = await drawing?.root();
  if (!root) return [];
  const textBoxes = drawingBlocks(root, { blocksOf: (shape) => aside('Text box', paragraphsText(shape)) });
  const pictures = childrenOf(root).flatMap((anchor) => {
    const [from, to] = [cornerOf(anchor, 'from'), cornerOf(anchor, 'to')];
    // A picture that reaches further down stands beside the table, and is not that of one row.
    const isInRow = !(to.row > from.row + 1);
    return findAll(anchor, 'sp', 'pic', 'graphicFrame').flatMap((shape) => {
      if (shape.name !== 'pic') return graphics(shape).slice(0, 1);
      const blocks = graphics(childAt(anchor, 'ext') ? anchor : shape);
      return blocks.filter((block) => !(isInRow && grid.addNote(from, textOf(block))));
    });
  });
  return [...textBoxes, ...pictures];
}

function iconLimits(icons: Element): string {
  const { iconSet = '3TrafficLights1', reverse } = icons.attributes;
  const limits = childrenOf(icons, 'cfvo').map(({ attributes: { type, val } }) =>
    type === 'num' ? val : `${val} (${type})`,
  );
  return `${iconSet} goes from ${isTrue(reverse) ? 'best to worst' : 'worst to best'}, changing at ${limits.slice(1).join(', ')}`;
}

/** Rules that strike cells out or colour them, as a list of tasks does. Nothing here computes formulas. */
function ruleNotes(conditions: readonly Element[], styles: Element | undefined, theme: Theme): Block[] {
  const formats = childrenOf(childAt(styles, 'dxfs'));
  const rules = conditions.flatMap((condition) =>
    childrenOf(condition, 'cfRule').flatMap((rule) => {
      const { dxfId, type, operator, text } = rule.attributes;
      const [font, fill] = ['font', 'fill'].map((name) => childAt(formats[Number(dxfId)], name));
      const colour = colourOfFill(fill, theme, 'bgColor') ?? colourOfFont(font, theme);
      const look = colour ? `Coloured ${colour}` : isWhiteFont(font, theme) && 'Set in white letters';
      const effect = lookOf(font).struck ? 'Struck out' : look;
      const icons = childAt(rule, 'iconSet');
      if (icons) return { effect: 'Given icons', test: iconLimits(icons), cells: condition.attributes.sqref };
      const formula = findAll(rule, 'formula').map(rawText).join(' and ');
      const test =
        type === 'cellIs' ? `the value is ${operator} ${formula}` : text ? `${type} "${text}"` : formula || type;
      return effect && !STRIPES.test(formula) ? { effect, test, cells: condition.attributes.sqref } : [];
    }),
  );
  // Copying rows splits one rule into many.
  return [...groupBy(rules, ({ effect, test }) => effect + test).values()].flatMap((same) =>
    aside(`${same[0]?.effect} by a rule in ${same.map(({ cells }) => cells).join(' ')}`, `where ${same[0]?.test}`),
  );
}

/** `looks` has the cells of each sheet by their address, where the workbook was converted and lost its own. */
export async function xlsxFile(
  bytes: Uint8Array,
  looks: readonly ReadonlyMap<string, CellLook>[] = [],
): Promise<ParsedFile> {
  const main = await openOfficeFile(bytes);
  const workbook = await main.root();
  if (!workbook) throw damaged();
  const parts = await main.related();
  const byId = indexById(parts);
  const styles = await ofType(parts, 'styles')?.root();
  const theme = await readTheme(parts);
  const readCell = await loadCellReader(
    parts,
    styles,
    theme,
    isTrue(childAt(workbook, 'workbookPr')?.attributes.date1904),
  );
  const persons = childrenOf(await ofType(parts, 'person')?.root());
  const people = new Map(persons.map(({ attributes }) => [attributes.id, attributes.displayName]));
  const measure = createCellMeter();
  const images = new ImageList();

  const sheets: Sheet[] = [];
  for (const entry of childrenOf(childAt(workbook, 'sheets'))) {
    const { name = 'Sheet', state = 'visible' } = entry.attributes;
    const part = byId.get(attribute(entry, 'id'));
    // Old macro modules are listed as sheets, with no part behind them.
    if (!part) continue;
    const related = await part.related();
    const grid = new Grid(measure);
    const own = looks[sheets.length];
    await grid.read(
      part,
      indexById(related),
      own ? (cell) => readCell(cell, own.get(cell.attributes.r ?? '')) : readCell,
    );
    grid.marks.isHidden = state !== 'visible';
    const extras = [
      ...ruleNotes(grid.conditions, styles, theme),
      ...(await addTickBoxes(related, grid)),
      ...(await addComments(related, grid, people)),
      ...(await addDrawings(related, grid, images)),
    ];
    sheets.push({ name, texts: grid.texts, values: grid.values, marks: grid.marks, extras });
  }
  return workbookFile('xlsx', sheets, images);
}
