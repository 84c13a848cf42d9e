import { REQUEST_LIMITS } from '../model/profiles.ts';
import { fits, type Load, roomAfter, textLoad } from '../model/room.ts';
import { frozenOf } from '../store/frozen.ts';
import { type Attachment, attachmentsOf, type Checkpoint, type Form, type Showing } from '../store/turn.ts';
import { isUnsettled, type ReadyUpload, readyIn } from '../store/uploads.ts';
import { attachmentBlock, nativeLoad } from './attachment.ts';
import type { Situation } from './types.ts';

type Choice = Pick<Showing, 'form' | 'digest'>;

export const isWhole = ({ form }: { form?: string }): boolean => form === 'native' || form === 'text';

/** What stands for a document that is not whole: its digest as it is now, or failing that a placeholder. */
export function standIn(uploadId: string, { uploads, settings }: Situation): Choice {
  const digest = readyIn(uploads, uploadId)?.digest;
  return digest && settings.DOCUMENT_REHYDRATE_ENABLED
    ? { form: 'digest', digest: frozenOf(digest.text, [uploadId]) }
    : { form: 'placeholder', digest: undefined };
}

/** Gives a form to each attachment that has none yet: the running turn's, within `room`, and an imported history's. */
export function admit(checkpoint: Checkpoint, situation: Situation, room: Load): Checkpoint {
  const showings = [...checkpoint.showings];
  for (const turn of [...situation.past, situation.running]) {
    // Images have no other form, so they get the room first.
    for (const file of attachmentsOf(turn.messages).sort((a, b) => Number(!a.picture) - Number(!b.picture))) {
      const { uploadId } = file;
      const earlier = showings.filter((showing) => showing.uploadId === uploadId);
      if (earlier.some((showing) => showing.turn === turn.number)) continue;
      const arriving = turn === situation.running;
      const measured = (choice: Choice) => {
        const showing = { turn: turn.number, uploadId, ...choice };
        return { showing, load: attachmentBlock(file, showing, situation, { ...checkpoint, live: true }).load };
      };
      const choices = choicesFor(file, earlier, arriving, situation).map(measured);
      const { showing, load } =
        choices.find((choice, index) => !arriving || fits(choice.load, room) || index === choices.length - 1) ??
        measured({ form: 'handle' });
      showings.push({ ...showing, tokens: load.tokens });
      if (arriving) room = roomAfter(room, load);
    }
  }
  return { ...checkpoint, showings };
}

/** Best first. The last is taken whether it fits or not. */
function choicesFor(file: Attachment, earlier: readonly Showing[], arriving: boolean, situation: Situation): Choice[] {
  const row = situation.uploads.get(file.uploadId);
  if (file.failure || row?.status === 'failed') return [{ form: 'failed' }];
  if (isUnsettled(row)) return [{ form: 'pending' }];
  if (row?.status !== 'ready') return [{ form: 'placeholder' }];
  if (row.picture) return [{ form: 'image' }];
  if (earlier.some(isWhole)) return [{ form: 'repeat' }];
  const whole = arriving && file.origin !== 'paste' ? wholeForms(row, situation).map((form) => ({ form })) : [];
  if (earlier.some(({ form }) => form === 'digest')) return [...whole, { form: 'repeat' }];
  return [...whole, standIn(file.uploadId, situation), { form: 'handle' }];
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
