// A document as a person looks at it. POST /read gives the same pages as a model is shown them, within a result's limits.
import { hasPicture } from '../../documents/page-images.ts';
import { createRouter, ERROR, type Holder, json, notFound, readyUpload } from '../routing.ts';
import { outlineSchema, pageSchema, pageWordsSchema } from '../schemas.ts';
import { pageParams, uploadParams } from './uploads.ts';

export const pageRoutes = ({ path, toRead }: Holder) =>
  createRouter()
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}/outline`,
        summary: "All of a document's sections, and a workbook's sheets.",
        request: { params: uploadParams },
        responses: { 200: json(outlineSchema, 'The outline.'), ...ERROR },
      },
      async (c) => {
        const { id, uploadId } = c.req.valid('param');
        const conversation = await toRead(c, id);
        const { sections, sheets } = await conversation.files.document(await readyUpload(conversation, uploadId));
        return c.json({ sections, sheets: sheets.map(({ name, page, rows }) => ({ name, page, rows })) }, 200);
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}/pages/{page}`,
        summary: "A page's text.",
        request: { params: pageParams },
        responses: { 200: json(pageSchema, 'The page.'), ...ERROR },
      },
      async (c) => {
        const { id, uploadId, page } = c.req.valid('param');
        const conversation = await toRead(c, id);
        const document = await conversation.files.document(await readyUpload(conversation, uploadId));
        const found = document.pages[page - 1];
        if (!found) throw notFound('page');
        return c.json({ text: found.text, hasPicture: hasPicture(document, page) }, 200);
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}/pages/{page}/words`,
        summary: "Where each word is on a PDF page's picture. A scan, or a page of another format, has none.",
        request: { params: pageParams },
        responses: { 200: json(pageWordsSchema, 'The words, in reading order.'), ...ERROR },
      },
      async (c) => {
        const { id, uploadId, page } = c.req.valid('param');
        const conversation = await toRead(c, id);
        const upload = await readyUpload(conversation, uploadId);
        if (page > upload.pages) throw notFound('page');
        if (upload.format !== 'pdf') return c.json({ words: [] }, 200);
        const pdf = await conversation.files.original(upload);
        return c.json({ words: await c.var.services.parsers.words(pdf, page) }, 200);
      },
    );
