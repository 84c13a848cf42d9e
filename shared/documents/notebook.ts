import { stripVTControlCharacters } from 'node:util';
import { type Block, paragraph } from './blocks.ts';
import { markdownBlocks } from './markdown.ts';
import { ImageList, type ImageSource } from './page-images.ts';
import { flowingDocument } from './parts.ts';
import { damaged } from './refusals.ts';
import type { ParsedDocument } from './types.ts';

/** Jupyter stores a text whole, or as its lines. */
type Text = string | string[];
/** One result in several forms, by media type. */
type Forms = Record<string, Text | undefined>;

interface Output {
  text?: Text;
  traceback?: string[];
  data?: Forms;
}

interface Cell {
  cell_type: string;
  source?: Text;
  outputs?: Output[];
  attachments?: Record<string, Forms>;
}

const joined = (text: Text = '') => [text].flat().join('');
const fenced = (text: string, label: string) =>
  text.trim() ? [paragraph(`\`\`\`${label}\n${stripVTControlCharacters(text).trimEnd()}\n\`\`\``)] : [];

function imageIn(forms: Forms = {}): Uint8Array | undefined {
  const encoded = forms['image/png'] ?? forms['image/jpeg'] ?? forms['image/gif'];
  return encoded ? Buffer.from(joined(encoded), 'base64') : undefined;
}

function open(bytes: Uint8Array): { cells: Cell[]; language: string } {
  try {
    const { cells, metadata } = JSON.parse(new TextDecoder().decode(bytes));
    return { cells: [...cells], language: metadata?.language_info?.name ?? '' };
  } catch {
    throw damaged();
  }
}

/** All of a cell that may be an image. An image is named by its cell and its place in this list. */
const formsOf = ({ outputs = [], attachments = {} }: Cell) => [
  ...outputs.map(({ data }) => data),
  ...Object.values(attachments),
];

function outputBlocks({ text, traceback, data = {} }: Output): Block[] {
  if (data['text/markdown']) return [...markdownBlocks(joined(data['text/markdown']))];
  const plain = joined(text ?? traceback?.join('\n') ?? data['text/plain']);
  // A result that exists only for a browser, such as an interactive chart, has no text or only its type's name.
  const isUnseen = Object.keys(data).some((type) => type !== 'text/plain') && /^(?:<.*>)?$/.test(plain);
  return isUnseen ? [paragraph(`[Output that cannot be shown${plain && `: ${plain}`}]`)] : fenced(plain, 'output');
}

export function notebookDocument(bytes: Uint8Array): ParsedDocument {
  const { cells, language } = open(bytes);
  const images = new ImageList();
  const blocks = cells.flatMap((cell, index) => {
    const source = joined(cell.source);
    const results = formsOf(cell).flatMap((forms, place) =>
      imageIn(forms) ? paragraph(images.add({ name: `${index}/${place}` })) : outputBlocks(cell.outputs?.[place] ?? {}),
    );
    return [...(cell.cell_type === 'markdown' ? markdownBlocks(source) : fenced(source, language)), ...results];
  });
  return flowingDocument('ipynb', blocks, images);
}

export function notebookImages(bytes: Uint8Array): ImageSource {
  const { cells } = open(bytes);
  return async (name) => {
    const [index = -1, place = -1] = name.split('/').map(Number);
    return cells[index] && imageIn(formsOf(cells[index])[place]);
  };
}
