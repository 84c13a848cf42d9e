// A document as a person looks at it. POST /read gives the same pages as a model is shown them, within a result's limits.
import { z } from 'zod';
import { hasPicture } from '../../documents/page-images.ts';
import { conversationOf, createRouter, ERROR, json, notFound } from '../routing.ts';
import { outlineSchema, pageSchema, pageWordsSchema } from '../schemas.ts';
import { readyUploadOf, UPLOAD, uploadParams } from './uploads.ts';

const pageParams = uploadParams.extend({ page: z.coerce.number().int().min(1) });

export const pageRoutes = createRouter()
  .openapi(
    {
      method: 'get',
      path: `${UPLOAD}/outline`,
      summary: "All of a document's sections, and a workbook's sheets.",
      request: { params: uploadParams },
      responses: { 200: json(outlineSchema, 'The outline.'), ...ERROR },
    },
    async (c) => {
      const names = c.req.valid('param');
      const { sections, sheets } = await conversationOf(c, names.id).files.document(await readyUploadOf(c, names));
      return c.json({ sections, sheets: sheets.map(({ name, page, rows }) => ({ name, page, rows })) }, 200);
    },
  )
  .openapi(
    {
      method: 'get',
      path: `${UPLOAD}/pages/{page}`,
      summary: "A page's text.",
      request: { params: pageParams },
      responses: { 200: json(pageSchema, 'The page.'), ...ERROR },
    },
    async (c) => {
      const { page, ...names } = c.req.valid('param');
      const document = await conversationOf(c, names.id).files.document(await readyUploadOf(c, names));
      const found = document.pages[page - 1];
      if (!found) throw notFound('page');
      return c.json({ text: found.text, hasPicture: hasPicture(document, page) }, 200);
    },
  )
  .openapi(
    {
      method: 'get',
      path: `${UPLOAD}/pages/{page}/words`,
      summary: "Where each word is on a PDF page's picture. A scan, or a page of another format, has none.",
      request: { params: pageParams },
      responses: { 200: json(pageWordsSchema, 'The words, in reading order.'), ...ERROR },
    },
    async (c) => {
      const { page, ...names } = c.req.valid('param');
      const upload = await readyUploadOf(c, names);
      if (page > upload.pages) throw notFound('page');
      if (upload.format !== 'pdf') return c.json({ words: [] }, 200);
      const pdf = await conversationOf(c, names.id).files.original(upload);
      return c.json({ words: await c.var.services.parsers.words(pdf, page) }, 200);
    },
  );
