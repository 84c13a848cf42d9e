import type { ModelProfile } from '../model/profiles.ts';
import type { Attachment, Showing } from '../store/turn.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { type Load, pdfLoad, pictureLoad, textLoad } from '../text/room.ts';
import { blockOf, frozenPiece, type Piece, textPiece } from './blocks.ts';
import type { PlannedBlock, Situation } from './types.ts';
import * as say from './wording.ts';

export const nativeLoad = ({ pages, text, size }: ReadyUpload, profile: ModelProfile): Load =>
  pdfLoad({ pages, textTokens: text.tokens, bytes: size }, profile);

interface View {
  toolOffered?: boolean;
  /** For an image: whether it is among the live ones. */
  live?: boolean;
}

/** An attachment in the form that was decided for it. Whatever the form, its name and id stand beside it. */
export function attachmentBlock(
  file: Attachment,
  showing: Omit<Showing, 'tokens'>,
  situation: Situation,
  { toolOffered = false, live }: View,
): PlannedBlock {
  const { uploadId } = file;
  const { profile } = situation;
  const upload = situation.uploads.get(uploadId);
  const text = (words: string) => textPiece(words, profile);
  const shown = (form: PlannedBlock['form'], ...pieces: Piece[]) =>
    blockOf({ kind: 'attachment', form, uploadId }, ...pieces);

  if (upload?.status === 'deleted') return shown('removed', text(say.removed(uploadId)));
  if (showing.form === 'failed') {
    const failure = file.failure ?? (upload?.status === 'failed' ? upload.error : undefined);
    return shown('failed', text(say.failed(file, failure?.message ?? 'It is no longer stored.')));
  }
  if (showing.form === 'pending') return shown('pending', text(say.pending(file)));
  if (showing.form === 'repeat') return shown('repeat', text(say.repeated(file)));
  if (upload?.status !== 'ready') return shown('placeholder', text(say.placeholder(file)));

  const fallback = say.placeholder({ ...file, format: upload.format, size: upload.size });
  const { pages, unit } = upload;
  const handle = text(say.handle(file, { format: upload.format, ...(!upload.picture && { pages, unit }) }));
  const howToRead = text(toolOffered ? say.howToRead(uploadId) : '');
  switch (showing.form) {
    case 'native': {
      // A name of our own, since Bedrock refuses most real ones, and any that it has seen before.
      const name = `${uploadId}-${showing.turn}`;
      const content = { as: 'pdf', name, source: { upload, part: 'original' }, fallback } as const;
      return shown('native', { contents: [content], load: nativeLoad(upload, profile) }, handle);
    }
    case 'text': {
      const content = { as: 'text', source: { upload, part: 'pages' }, fallback } as const;
      return shown('text', handle, { contents: [content], load: textLoad(upload.text, profile) });
    }
    case 'image': {
      const leftOut = say.imageLeftOut(file, toolOffered && profile.sees);
      if (!live || !upload.picture) return shown('stripped', text(leftOut));
      const { format } = upload.picture;
      const content = { as: 'image', format, source: { upload, part: 'picture' }, fallback: leftOut } as const;
      return shown('image', handle, { contents: [content], load: pictureLoad(upload.picture, profile) });
    }
    case 'handle':
      return shown('handle', handle, howToRead);
    default: {
      if (!showing.digest) return shown('placeholder', text(fallback), howToRead);
      const digest = frozenPiece(showing.digest, situation, upload.digest?.text ?? fallback);
      return shown('digest', text(file.origin === 'paste' ? say.pastedInFull : ''), digest, howToRead);
    }
  }
}
