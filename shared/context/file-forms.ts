// Which form each attachment takes when it arrives, and how that form changes later.
import { type Checkpoint, type Form, fileKey, filesByKey, type ShownFile } from '../conversation/checkpoint.ts';
import { type Attachment, attachmentsOf, textOf } from '../conversation/turn.ts';
import { frozenOf } from '../store/frozen.ts';
import { isUnsettled, liveUploads, type ReadyUpload, readyIn } from '../store/uploads.ts';
import { filesNamedIn } from '../text/file-names.ts';
import { fits, type Load, roomAfter, textLoad } from '../text/room.ts';
import { digestBudget } from './budget.ts';
import { type FileChoice, layOutAttachment } from './layout.ts';
import { isWhole, type PromptInputs, type PromptTurn } from './types.ts';

/** Below this a digest and one read cost more than the document. */
const WORTH_OFFLOADING_TOKENS = 5000;

/** What stands for a document that is not whole: its digest as it is now, or failing that a placeholder. */
function standIn(uploadId: string, { uploads, settings }: PromptInputs): FileChoice {
  const digest = readyIn(uploads, uploadId)?.digest;
  return digest && settings.DOCUMENT_REHYDRATE_ENABLED
    ? { form: 'digest', digest: frozenOf(digest.text, [uploadId]) }
    : { form: 'placeholder' };
}

const withForm = ({ turn, uploadId, tokens }: ShownFile, choice: FileChoice): ShownFile => ({
  turn,
  uploadId,
  ...choice,
  tokens,
});

const currentPages = ({ revision, text }: ReadyUpload): ShownFile['pages'] => ({ revision, ...text });

export function isShortEnough({ text }: ReadyUpload, { profile, settings }: PromptInputs): boolean {
  return settings.DOCUMENT_OFFLOAD === 'never' || textLoad(text, profile).tokens <= settings.WHOLE_DOCUMENT_TOKENS;
}

/** The ways to show a document whole, the best first. A page that awaits OCR says nothing without its picture. */
function wholeForms(upload: ReadyUpload, inputs: PromptInputs): FileChoice[] {
  const text = { form: 'text', pages: currentPages(upload) } as const;
  const pictures = inputs.pagePictures?.get(upload.uploadId);
  return [
    ...(pictures ? [{ ...text, pictures }] : []),
    ...(upload.pagesAwaitingOcr === 0 && isShortEnough(upload, inputs) ? [text] : []),
  ];
}

/** Gives a form to each attachment of `turns` that has none yet. Only a new message has `room` for whole documents. */
export function chooseForms(
  checkpoint: Checkpoint,
  turns: readonly PromptTurn[],
  inputs: PromptInputs,
  room?: Load,
): Checkpoint {
  const files = filesByKey(checkpoint.files);
  const shownAs = new Set(checkpoint.files.map(({ uploadId, form }) => `${uploadId} ${form}`));
  const loadOf = (file: Attachment, choice: FileChoice) => layOutAttachment(file, choice, inputs, true).load;

  function choose(file: Attachment): FileChoice {
    const row = inputs.uploads.get(file.uploadId);
    if (file.failure || row?.status === 'failed') return { form: 'failed' };
    if (isUnsettled(row)) return { form: 'pending' };
    if (row?.status !== 'ready') return { form: 'placeholder' };
    if (row.picture) return { form: 'image' };
    const wasShownAs = (form: Form) => shownAs.has(`${file.uploadId} ${form}`);
    const hasRoomFor = (choice: FileChoice) => (room ? fits(loadOf(file, choice), room) : !isWhole(choice));
    if (wasShownAs('text')) return { form: 'repeat' };
    // A paste or a result became an upload because it is too long to be shown whole.
    const whole = file.origin === 'paste' || file.origin === 'result' ? [] : wholeForms(row, inputs);
    if (wasShownAs('digest')) return whole.find(hasRoomFor) ?? { form: 'repeat' };
    return [...whole, standIn(file.uploadId, inputs)].find(hasRoomFor) ?? { form: 'handle' };
  }

  for (const { number: turn, messages } of turns) {
    // Images have no other form, so they get the room first.
    for (const file of attachmentsOf(messages).sort((a, b) => Number(!a.picture) - Number(!b.picture))) {
      const { uploadId } = file;
      if (files.has(fileKey(turn, uploadId))) continue;
      const choice = choose(file);
      const load = loadOf(file, choice);
      files.set(fileKey(turn, uploadId), { turn, uploadId, ...choice, tokens: load.tokens });
      shownAs.add(`${uploadId} ${choice.form}`);
      room &&= roomAfter(room, load);
    }
  }
  return { ...checkpoint, files: [...files.values()] };
}

export type FileFilter = (file: ShownFile) => boolean;

/** Whole documents that the filter picks become digests, once and for good. */
export function offload(checkpoint: Checkpoint, inputs: PromptInputs, picks: FileFilter): Checkpoint {
  const files = checkpoint.files.map((file) =>
    isWhole(file) && picks(file) ? withForm(file, standIn(file.uploadId, inputs)) : file,
  );
  return { ...checkpoint, files };
}

/** Which earlier documents the settings let go at the start of a turn. One that the message is about stays. */
export function dueForOffload({ running, uploads, settings }: PromptInputs, isCold: boolean): FileFilter {
  const mode = settings.DOCUMENT_OFFLOAD;
  if (mode === 'never' || (mode === 'when-cold' && !isCold)) return () => false;
  const opening = running.messages.slice(0, 1);
  const named = filesNamedIn(opening.map(textOf).join(), liveUploads(uploads));
  const pinned = new Set([...named, ...attachmentsOf(opening)].map(({ uploadId }) => uploadId));
  return ({ turn, uploadId, tokens }) =>
    turn < running.number && !pinned.has(uploadId) && (mode === 'next-turn' || tokens >= WORTH_OFFLOADING_TOKENS);
}

/**
 * The changes that cost nothing when the cache is being rewritten anyway. Old excerpts and results shrink,
 * documents gain what OCR and the abstract have added, and past the digests' budget the oldest become handles.
 */
export function shrinkAndRefresh(checkpoint: Checkpoint, inputs: PromptInputs): Checkpoint {
  let budget = digestBudget(inputs);
  let isNewest = true;
  const refreshed = (file: ShownFile): ShownFile => {
    if (file.turn === inputs.running.number) return file;
    const upload = readyIn(inputs.uploads, file.uploadId);
    if (upload && isWhole(file) && isShortEnough(upload, inputs)) return { ...file, pages: currentPages(upload) };
    if (file.form !== 'digest' && file.form !== 'placeholder') return file;
    const choice = standIn(file.uploadId, inputs);
    if (!choice.digest) return withForm(file, choice);
    budget -= choice.digest.tokens;
    if (budget < 0 && !isNewest) return withForm(file, { form: 'handle' });
    isNewest = false;
    return withForm(file, choice);
  };
  const files = checkpoint.files.toReversed().map(refreshed).reverse();
  return { ...checkpoint, files, shrunkBefore: inputs.running.number };
}

/** For a request that the model refused, or a model that does not see. */
export function withoutPictures(checkpoint: Checkpoint, { running }: PromptInputs): Checkpoint {
  const files = checkpoint.files.map((file) => (file.pictures ? { ...file, pictures: undefined } : file));
  return { ...checkpoint, files, textOnlyThrough: running.number };
}
