import { REQUEST_LIMITS } from '../model/profiles.ts';
import { frozenOf } from '../store/frozen.ts';
import {
  type Attachment,
  attachmentsOf,
  type Checkpoint,
  type Form,
  type Showing,
  showingKey,
  showingsByKey,
} from '../store/turn.ts';
import { isUnsettled, type ReadyUpload, readyIn } from '../store/uploads.ts';
import { fits, type Load, roomAfter, textLoad } from '../text/room.ts';
import { attachmentBlock, nativeLoad } from './attachment.ts';
import type { PromptTurn, Situation } from './types.ts';

type Choice = Pick<Showing, 'form' | 'digest'>;

const WHOLE_FORMS: readonly Form[] = ['native', 'text'];

export const isWhole = ({ form }: { form?: string }): boolean => WHOLE_FORMS.some((whole) => whole === form);

/** What stands for a document that is not whole: its digest as it is now, or failing that a placeholder. */
export function standIn(uploadId: string, { uploads, settings }: Situation): Choice {
  const digest = readyIn(uploads, uploadId)?.digest;
  return digest && settings.DOCUMENT_REHYDRATE_ENABLED
    ? { form: 'digest', digest: frozenOf(digest.text, [uploadId]) }
    : { form: 'placeholder', digest: undefined };
}

/** Gives a form to each attachment of `turns` that has none yet. Only a new message has `room` for whole documents. */
export function admit(
  checkpoint: Checkpoint,
  turns: readonly PromptTurn[],
  situation: Situation,
  room?: Load,
): Checkpoint {
  const showings = showingsByKey(checkpoint);
  const shownAs = new Set(checkpoint.showings.map(({ uploadId, form }) => `${uploadId} ${form}`));
  for (const { number: turn, messages } of turns) {
    // Images have no other form, so they get the room first.
    for (const file of attachmentsOf(messages).sort((a, b) => Number(!a.picture) - Number(!b.picture))) {
      const { uploadId } = file;
      if (showings.has(showingKey(turn, uploadId))) continue;
      const view = { toolOffered: checkpoint.toolOffered, live: true };
      const loadOf = (choice: Choice) => attachmentBlock(file, { turn, uploadId, ...choice }, situation, view).load;
      const choice = choose(file, situation, {
        wasShownAs: (form) => shownAs.has(`${uploadId} ${form}`),
        hasRoomFor: (wanted) => (room ? fits(loadOf(wanted), room) : !isWhole(wanted)),
      });
      const load = loadOf(choice);
      showings.set(showingKey(turn, uploadId), { turn, uploadId, ...choice, tokens: load.tokens });
      shownAs.add(`${uploadId} ${choice.form}`);
      room &&= roomAfter(room, load);
    }
  }
  return { ...checkpoint, showings: [...showings.values()] };
}

interface Prompt {
  wasShownAs(form: Form): boolean;
  hasRoomFor(choice: Choice): boolean;
}

function choose(file: Attachment, situation: Situation, { wasShownAs, hasRoomFor }: Prompt): Choice {
  const row = situation.uploads.get(file.uploadId);
  if (file.failure || row?.status === 'failed') return { form: 'failed' };
  if (isUnsettled(row)) return { form: 'pending' };
  if (row?.status !== 'ready') return { form: 'placeholder' };
  if (row.picture) return { form: 'image' };
  if (WHOLE_FORMS.some(wasShownAs)) return { form: 'repeat' };
  const whole = file.origin === 'paste' ? [] : wholeForms(row, situation).map((form) => ({ form }));
  if (wasShownAs('digest')) return whole.find(hasRoomFor) ?? { form: 'repeat' };
  return [...whole, standIn(file.uploadId, situation)].find(hasRoomFor) ?? { form: 'handle' };
}

export function wholeForms(upload: ReadyUpload, { profile, settings }: Situation): Form[] {
  const within = (load: Load, bound: number) => settings.DOCUMENT_OFFLOAD === 'never' || load.tokens <= bound;
  const acceptedNatively = upload.format === 'pdf' && !upload.encrypted && upload.size <= REQUEST_LIMITS.documentBytes;
  const forms: Form[] = [];
  if (acceptedNatively && within(nativeLoad(upload, profile), settings.NATIVE_DOCUMENT_TOKENS)) forms.push('native');
  if (upload.pagesAwaitingOcr === 0 && within(textLoad(upload.text, profile), settings.WHOLE_DOCUMENT_TOKENS))
    forms.push('text');
  return forms;
}
