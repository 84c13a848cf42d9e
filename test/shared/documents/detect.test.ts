import { makeZip } from 'client-zip';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { detectFormat } from '../../../shared/documents/detect.ts';
import { DogearError } from '../../../shared/errors.ts';
import { flat, makeJpeg, makePng, noise } from '../../support/images.ts';
import { makeDocx, makePptx, makeXlsx } from '../../support/office.ts';
import { compoundFile } from '../../support/old-formats.ts';
import { textOfFile } from './read-file.ts';

const oldOfficeFile = (...streams: string[]) => compoundFile(Object.fromEntries(streams.map((name) => [name, 'x'])));

it.each([
  ['docx', makeDocx(['Hello'])],
  ['pptx', makePptx([{ title: 'Hello' }])],
  ['xlsx', makeXlsx([{ name: 'Hello', rows: [[1]] }])],
  ['doc', oldOfficeFile('WordDocument', 'ObjectPool/_1/Workbook')],
  ['xls', oldOfficeFile('Workbook', 'MBD1/WordDocument')],
  ['ppt', oldOfficeFile('PowerPoint Document')],
  ['msg', oldOfficeFile('__properties_version1.0', '__attach_version1.0_#00000000/WordDocument')],
  ['rtf', Buffer.from('{\\rtf1 Hello}')],
  ['odt', zipSync({ mimetype: strToU8('application/vnd.oasis.opendocument.text') })],
  ['heic', Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic')],
  ['tiff', await flat(8, 8).tiff().toBuffer()],
  ['png', await makePng()],
  ['jpeg', await makeJpeg()],
  ['pdf', Buffer.from('%PDF-1.7\n')],
  ['pdf', Buffer.from('\r\nHTTP junk\n%PDF-1.4\nstartxref\n0\n%%EOF')],
])('knows a %s under a wrong name', async (format, bytes) => {
  expect(await detectFormat(bytes, 'notes.txt')).toBe(format);
});

const PROSE = 'Rent is due. '.repeat(1000);
const described = flat(8, 8).withXmp(`<x:xmpmeta xmlns:x="adobe:ns:meta/">${PROSE}</x:xmpmeta>`);

it.each([
  ['docx', zipSync(unzipSync(makeDocx([PROSE])), { level: 0 })],
  ['jpeg', await described.clone().jpeg().toBuffer()],
])('knows a %s that starts with kilobytes of uncompressed XML', async (format, bytes) => {
  expect(await detectFormat(bytes, 'upload')).toBe(format);
});

it.each([
  ['docx', makeDocx(['Hello'])],
  ['pptx', makePptx([{ title: 'Hello' }])],
  ['xlsx', makeXlsx([{ name: 'Hello', rows: [[1]] }])],
])('knows a %s that was zipped as a stream, and names its type after two megabytes', async (format, file) => {
  const entries = Object.entries({ 'media/photo.png': new Uint8Array(2e6), ...unzipSync(file) });
  const streamed = await new Response(makeZip(entries.map(([name, input]) => ({ name, input })))).arrayBuffer();
  expect(await detectFormat(new Uint8Array(streamed), 'upload')).toBe(format);
});

it.each([
  ['report.pdf', 'Just words.', 'txt'],
  ['notes.txt', 'A PDF starts with %PDF-1.7.', 'txt'],
  ['DATA.TSV', 'a\tb', 'csv'],
  ['health.csv', 'BMI,Age\n22,40', 'csv'],
  ['readme.md', '<html> is a tag', 'md'],
  ['main.py', '# comment', 'txt'],
  ['feed.xml', '<?xml version="1.0"?><feed/>', 'txt'],
  ['build.log', '\x1b[32mok\x1b[0m', 'txt'],
  ['export.xls', '<!DOCTYPE html><table></table>', 'html'],
  ['export.xls', 'Item\tCost\nRope\t4', 'csv'],
  ['message', 'From: a@example.com\nMessage-ID: <1@example.com>\n\nHello', 'eml'],
  ['memo', 'From: Ada\nTo: Bo\n\nReceived: two boxes', 'txt'],
  ['data.json', '{"cells": [{"cell_type": "code"}]}', 'ipynb'],
])('reads the text in %s as what it is', async (name, text, format) => {
  expect(await detectFormat(Buffer.from(text), name)).toBe(format);
});

it.each(['BMI', 'GIFT', 'ID3'])('reads a CSV that starts with %s and has a stray control code', async (name) => {
  expect(await detectFormat(Buffer.from(`${name},Age\n${'22,40\n'.repeat(30)}\x1a`), 'old.csv')).toBe('csv');
});

it.each([
  ['empty.txt', Buffer.alloc(0), 'empty_file', /empty/],
  ['locked.xlsx', oldOfficeFile('EncryptedPackage'), 'password_protected', /password/],
  ['plan.vsd', oldOfficeFile('VisioDocument'), 'unsupported_format', /\.vsd .*PDF/],
  ['cut.doc', oldOfficeFile('WordDocument').subarray(0, 600), 'broken_file', /damaged/],
  ['files.zip', zipSync({ 'a.txt': strToU8('a') }), 'unsupported_format', /Unpack/],
  ['stored.zip', zipSync({ 'a.txt': strToU8(PROSE) }, { level: 0 }), 'unsupported_format', /Unpack/],
  ['cut.docx', makeDocx(['Hello']).subarray(0, 60), 'broken_file', /damaged/],
  ['junk.txt', await noise(30, 30).raw().toBuffer(), 'unsupported_format', /binary/],
])('refuses %s with its cause', async (name, bytes, code, message) => {
  await expect(detectFormat(bytes, name)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

it('gives a format or a refusal for any bytes', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 300, size: 'max' }), async (bytes) => {
      const outcome = await detectFormat(bytes, 'upload').catch((error) => error);
      expect(typeof outcome === 'string' || outcome instanceof DogearError).toBe(true);
    }),
  );
});

it('refuses a file of white space as empty', async () => {
  await expect(textOfFile(' \n\n ')).rejects.toMatchObject({ code: 'empty_file' });
});

it('refuses a locked file whose bytes start at an odd address, as they may in a parser process', async () => {
  const shifted = Buffer.concat([Buffer.alloc(1), oldOfficeFile('EncryptedPackage')]).subarray(1);
  await expect(detectFormat(shifted, 'locked.xlsx')).rejects.toMatchObject({ code: 'password_protected' });
});
