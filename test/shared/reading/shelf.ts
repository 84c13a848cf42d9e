import { readDocument } from '../../../shared/reading/read.ts';
import { unescapeText } from '../../../shared/text/markup.ts';
import { SONNET } from '../../support/planner.ts';

export const profile = SONNET;
export const ROOM = { ...profile.limits, tokens: 500_000 };

/** A ready upload. Each page is its text, or a whole `Page`. */
export function upload(uploadId, pages, { filename = `${uploadId}.pdf`, tables = [], ...document } = {}) {
  const all = pages.map((page) => (typeof page === 'string' ? { text: page } : page));
  return {
    entry: { uploadId, filename, status: 'ready', format: document.format ?? 'pdf', unit: 'page', pages: all.length },
    document: { format: 'pdf', unit: 'page', pages: all, sections: [], captions: [], sheets: [], ...document },
    tables,
  };
}

export function shelfOf(uploads, overrides = {}) {
  const find = (uploadId) => uploads.find(({ entry }) => entry.uploadId === uploadId);
  return {
    entries: uploads.map(({ entry }) => entry),
    document: async (uploadId) => find(uploadId).document,
    tables: async (uploadId) => find(uploadId).tables,
    pictures: async (_, pages) =>
      pages.map(() => ({ format: 'png', bytes: new Uint8Array(900), width: 750, height: 1000 })),
    slice: async (_, pages) => new Uint8Array(1000 * pages.length),
    conversation: async () => undefined,
    ...overrides,
  };
}

export function elementsOf(name, text) {
  return [...text.matchAll(new RegExp(`<${name} ([^>]*)>([^<]*)</${name}>`, 'g'))].map(([, tag, body]) => ({
    ...Object.fromEntries([...tag.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, unescapeText(value)])),
    text: unescapeText(body),
  }));
}

/** Reads as the model does, and takes the result apart. `next` is the call that a cut result gives. */
export async function read(uploads, input, { shelf = {}, ...context } = {}) {
  const result = await readDocument(input, {
    shelf: shelfOf(uploads, shelf),
    profile,
    room: ROOM,
    pagesRead: {},
    ...context,
  });
  const text = result.blocks.map((block) => block.text ?? '').join('\n');
  const next = /^Cut\. [^{]*(\{.*\})$/m.exec(text)?.[1];
  return {
    ...result,
    text,
    next: next && JSON.parse(next),
    hits: elementsOf('hit', text),
    shown: elementsOf('page', text),
    pictured: result.blocks.filter(({ kind }) => kind === 'picture').map(({ page }) => page),
  };
}

/** Every result of a call, following its next calls to the end. */
export async function readThrough(uploads, input, context) {
  const result = await read(uploads, input, context);
  return result.next ? [result, ...(await readThrough(uploads, result.next, context))] : [result];
}

const WORDS = 'harbour pilot cargo berth tide vessel anchor charter freight ballast quay manifest'.split(' ');

/** Filler, the same for the same seed. */
export function filler(words, seed = 1) {
  let state = seed * 7919 + 13;
  const word = () => {
    state = (state * 16807) % 2147483647;
    return WORDS[state % WORDS.length];
  };
  return `${Array.from({ length: words }, word).join(' ')}.`;
}

export const sheet = (columns, rows, table = {}) =>
  upload('sheet', ['…'], {
    format: 'csv',
    filename: 'sales.csv',
    tables: [{ name: 'sales', columns, rows, ...table }],
  });
