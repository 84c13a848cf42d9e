import { z } from 'zod';
import { hasPicture } from '../../documents/page-images.ts';
import { createUploadForm } from '../../ingest/create-upload.ts';
import { deleteUpload } from '../../ingest/deletion.ts';
import { picturesOf } from '../../ingest/pictures.ts';
import { liveUploads, type Upload } from '../../store/uploads.ts';
import { filenameSchema } from '../filename.ts';
import {
  conversationParams,
  createRouter,
  DELETED,
  deletionResponse,
  ERROR,
  existingHead,
  existingUpload,
  type Holder,
  isoDate,
  json,
  jsonBody,
  notFound,
  readyUpload,
} from '../routing.ts';
import { type UploadView, uploadFormSchema, uploadSchema } from '../schemas.ts';
import { encodingSchema, languageOf } from '../upload-hints.ts';

export const uploadParams = conversationParams.extend({ uploadId: z.string().max(100) });
export const pageParams = uploadParams.extend({ page: z.coerce.number().int().min(1) });

export function uploadViewOf(upload: Upload): UploadView {
  const { uploadId, filename, size, status, sha256, draft } = upload;
  const view = {
    uploadId,
    filename,
    size,
    createdAt: isoDate(upload.createdAt),
    status,
    sha256,
    draft,
    enriched: false,
  };
  if (upload.status !== 'ready') return upload.status === 'failed' ? { ...view, error: upload.error } : view;
  const { format, encoding, pages, pagesAwaitingOcr, pagesOcrFailed, unit, digest, enriched = false } = upload;
  return { ...view, enriched, format, encoding, pages, pagesAwaitingOcr, pagesOcrFailed, unit, digest };
}

export const uploadRoutes = ({ path, toRead, toChange }: Holder) =>
  createRouter()
    .openapi(
      {
        method: 'post',
        path: `${path}/uploads`,
        summary: 'Start an upload. Post `fields`, and then the file as `file`, to `url` as a multipart form.',
        request: {
          params: conversationParams,
          body: jsonBody(
            z.object({ filename: filenameSchema, size: z.int().min(0), encoding: encodingSchema.optional() }),
          ),
        },
        responses: { 201: json(uploadFormSchema, 'A presigned POST.'), ...ERROR },
      },
      async (c) => {
        const { encoding, ...file } = c.req.valid('json');
        const declared = { ...file, hints: { encoding, language: languageOf(c) } };
        return c.json(
          await createUploadForm(c.var.services, await toChange(c, c.req.valid('param').id), declared),
          201,
        );
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads`,
        summary: 'List the uploads, oldest first.',
        request: { params: conversationParams },
        responses: { 200: json(z.object({ uploads: z.array(uploadSchema) }), 'The uploads.'), ...ERROR },
      },
      async (c) => {
        const conversation = await toRead(c, c.req.valid('param').id);
        const [uploads] = await Promise.all([conversation.uploads.all(), existingHead(conversation)]);
        return c.json({ uploads: liveUploads(uploads).map(uploadViewOf) }, 200);
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}`,
        summary: "An upload's status and digest.",
        request: { params: uploadParams },
        responses: { 200: json(uploadSchema, 'The upload.'), ...ERROR },
      },
      async (c) => {
        const { id, uploadId } = c.req.valid('param');
        return c.json(uploadViewOf(await existingUpload(await toRead(c, id), uploadId)), 200);
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}/file`,
        summary: 'Download the original, through a redirect to S3.',
        request: { params: uploadParams },
        responses: { 302: { description: 'A link that lasts a minute.' }, ...ERROR },
      },
      async (c) => {
        const { id, uploadId } = c.req.valid('param');
        const conversation = await toRead(c, id);
        return c.redirect(await conversation.files.downloadLink(await readyUpload(conversation, uploadId)), 302);
      },
    )
    .openapi(
      {
        method: 'get',
        path: `${path}/uploads/{uploadId}/pages/{page}/image`,
        summary: "A PDF page's picture, or the images on a page of another file.",
        request: { params: pageParams },
        responses: { 200: { description: 'The picture.' }, ...ERROR },
      },
      async (c) => {
        const { id, uploadId, page } = c.req.valid('param');
        const conversation = await toRead(c, id);
        const upload = await readyUpload(conversation, uploadId);
        const exists = hasPicture(await conversation.files.document(upload), page);
        const [picture] = exists ? await picturesOf(c.var.services, conversation, upload, [page]) : [];
        if (!picture) throw notFound('page with a picture');
        return c.body(new Uint8Array(picture.bytes), 200, { 'content-type': `image/${picture.format}` });
      },
    )
    .openapi(
      {
        method: 'delete',
        path: `${path}/uploads/{uploadId}`,
        summary:
          'Delete an upload, and everything that was drawn from it. With `?draft=true`, only if no turn has attached it.',
        request: { params: uploadParams, query: z.object({ draft: z.enum(['true', 'false']).optional() }) },
        responses: { ...DELETED, ...ERROR },
      },
      async (c) => {
        const { id, uploadId } = c.req.valid('param');
        const conversation = await toChange(c, id);
        // A tombstone will do, so that a repeated request finishes the work at once.
        const [row] = await Promise.all([conversation.uploads.get(uploadId), existingHead(conversation)]);
        if (!row) throw notFound('upload');
        const onlyDraft = c.req.valid('query').draft === 'true';
        return deletionResponse(c, await deleteUpload(c.var.services, conversation, row, { onlyDraft }));
      },
    );
