// PDFium's C API, and the few conventions by which values cross into and out of its memory.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type { Methods } from '@embedpdf/pdfium';
import { DogearError } from '../../errors.ts';

/** A pointer into PDFium's memory. 0 is null. */
export type Handle = number;

/** The bare exports take and give numbers only. The package's own wrappers cost more than most of the calls. */
type Exports = Record<keyof Methods | 'malloc' | 'free', (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
};

/** Emscripten replaces these views whenever the memory grows. */
interface Runtime {
  wasmExports: Exports;
  addFunction(callback: (...args: number[]) => number, signature: string): Handle;
  HEAP32: Int32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
}

// These are Node 24's defaults. On Node 20 they make PDFium a fifth faster.
setFlagsFromString('--wasm-inlining');
setFlagsFromString('--wasm-tiering-budget=13000000');
// A page takes thousands of tiny calls, which would otherwise go through a slow wrapper at first.
setFlagsFromString('--no-wasm-generic-wrapper');

const wasmBinary = await readFile(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm'));
const { init } = await import('@embedpdf/pdfium');
const runtime = (await init({ wasmBinary })).pdfium as unknown as Runtime;

export const pdfium = runtime.wasmExports;
pdfium.PDFiumExt_Init();

/** Room for the results that a call writes through pointers. Read it before the next call. */
export const OUT: Handle = pdfium.malloc(64);

let ints = runtime.HEAP32;
let floats = runtime.HEAPF32;
let doubles = runtime.HEAPF64;

/** The views lapse when the memory grows, and then hold nothing. */
function renewViews(): void {
  ({ HEAP32: ints, HEAPF32: floats, HEAPF64: doubles } = runtime);
}

export function floatOut(index: number): number {
  if (floats.length === 0) renewViews();
  return floats[(OUT >>> 2) + index] as number;
}

export function doubleOut(index: number): number {
  if (doubles.length === 0) renewViews();
  return doubles[(OUT >>> 3) + index] as number;
}

export function intOut(index: number): number {
  if (ints.length === 0) renewViews();
  return ints[(OUT >>> 2) + index] as number;
}

export const colorOut = (): number => (intOut(0) << 16) | (intOut(1) << 8) | intOut(2);

/** A view, which lapses when PDFium's memory next grows. */
export const bytesAt = (pointer: Handle, length: number): Buffer => Buffer.from(pdfium.memory.buffer, pointer, length);

export function withMemory<T>(length: number, use: (pointer: Handle) => T): T {
  const pointer = pdfium.malloc(Math.max(1, length));
  if (!pointer) throw new DogearError('file_too_large', 'The PDF needs more memory than a parser may use.');
  try {
    return use(pointer);
  } finally {
    pdfium.free(pointer);
  }
}

export function withBytes<T>(bytes: Uint8Array, use: (pointer: Handle) => T): T {
  return withMemory(bytes.length, (pointer) => {
    bytesAt(pointer, bytes.length).set(bytes);
    return use(pointer);
  });
}

/** Asks first for the length in bytes, then for the string, as all of PDFium's getters expect. */
export function stringOf(
  get: (buffer: Handle, length: number) => number,
  encoding: BufferEncoding = 'utf16le',
): string {
  const length = get(0, 0);
  return withMemory(length, (buffer) => {
    get(buffer, length);
    return bytesAt(buffer, length).toString(encoding).replaceAll('\0', '');
  });
}

const ERROR_PASSWORD = 4;
const ERROR_SECURITY_HANDLER = 5;

function refusal(error: number): DogearError {
  if (error === ERROR_PASSWORD) {
    return new DogearError('password_protected', 'The PDF needs a password to open. Save a copy without one.');
  }
  if (error === ERROR_SECURITY_HANDLER) {
    const message = 'The PDF is locked by a certificate, rights management or a password. Save an unprotected copy.';
    return new DogearError('password_protected', message);
  }
  return new DogearError('broken_file', 'The PDF is damaged or incomplete. Download or export it again.');
}

/** PDFium asks for the parts of a file that it needs. A copy of the whole would grow its memory for good. */
let fileInUse: Uint8Array | undefined;
const readBlock = runtime.addFunction((_, position, target, length) => {
  const block = fileInUse?.subarray(position, position + length);
  if (block?.length !== length) return 0;
  bytesAt(target, length).set(block);
  return 1;
}, 'iiiii');

/** It does not hold on to its file, whose memory is free again when the caller lets go of it. */
let opened: { document: Handle; file: WeakRef<Uint8Array> } | undefined;

function closeDocument(): void {
  if (opened) pdfium.FPDF_CloseDocument(opened.document);
  opened = undefined;
}

function openDocument(bytes: Uint8Array): Handle {
  closeDocument();
  // This is the struct FPDF_FILEACCESS, of which PDFium keeps its own copy.
  const access = new Uint8Array(Uint32Array.of(bytes.length, readBlock, 0).buffer);
  const document = withBytes(access, (pointer) => pdfium.FPDF_LoadCustomDocument(pointer, 0));
  if (!document) throw refusal(pdfium.FPDF_GetLastError());
  opened = { document, file: new WeakRef(bytes) };
  return document;
}

function withFile<T>(bytes: Uint8Array, use: () => T): T {
  if (fileInUse) throw new Error('Only one PDF can be open at a time.');
  fileInUse = bytes;
  try {
    return use();
  } finally {
    fileInUse = undefined;
  }
}

/** The document, with all that was parsed of it, stays open until the next is opened: its text is read in many jobs. */
export function withKeptDocument<T>(bytes: Uint8Array, use: (document: Handle) => T): T {
  return withFile(bytes, () => use(opened?.file.deref() === bytes ? opened.document : openDocument(bytes)));
}

/** Opens the file afresh, in place of a kept document, whose pages may have been turned to read their text. */
export function withDocument<T>(bytes: Uint8Array, use: (document: Handle) => T): T {
  return withFile(bytes, () => {
    try {
      return use(openDocument(bytes));
    } finally {
      closeDocument();
    }
  });
}

/** Pages are numbered from 1. One that cannot be loaded is passed as null. */
export function withPage<T>(document: Handle, number: number, use: (page: Handle) => T): T {
  const page = pdfium.FPDF_LoadPage(document, number - 1);
  try {
    return use(page);
  } finally {
    pdfium.FPDF_ClosePage(page);
  }
}

export function assertPagesExist(document: Handle, numbers: readonly number[]): void {
  const count = pdfium.FPDF_GetPageCount(document);
  const missing = numbers.find((number) => !Number.isInteger(number) || number < 1 || number > count);
  if (missing !== undefined) throw new DogearError('not_found', `There is no page ${missing}: the PDF has ${count}.`);
}
