import { type Checkpoint, type Showing, textOf } from '../store/turn.ts';
import { readyIn } from '../store/uploads.ts';
import { digestBudget } from './budget.ts';
import { isWhole, standIn, wholeForms } from './forms.ts';
import type { Situation } from './types.ts';

/** Below this a digest and one read cost more than the document. */
const WORTH_OFFLOADING_TOKENS = 5000;

export type Rule = (showing: Showing) => boolean;

export const everything: Rule = () => true;

export const earlier =
  ({ running }: Situation): Rule =>
  (showing) =>
    showing.turn < running.number;

/** Whole documents that the rule picks become digests, once and for good. */
export function offload(checkpoint: Checkpoint, situation: Situation, picks: Rule): Checkpoint {
  const showings = checkpoint.showings.map((showing) =>
    isWhole(showing) && picks(showing) ? { ...showing, ...standIn(showing.uploadId, situation) } : showing,
  );
  return { ...checkpoint, showings };
}

/** Which earlier documents the settings let go at the start of a turn. */
export function dueForOffload(situation: Situation, cold: boolean): Rule {
  const mode = situation.settings.DOCUMENT_OFFLOAD;
  return (showing) =>
    earlier(situation)(showing) &&
    (mode === 'next-turn' || (mode === 'when-cold' && cold && showing.tokens >= WORTH_OFFLOADING_TOKENS)) &&
    !isPinned(showing.uploadId, situation);
}

/** A message names a file by its name, by its id, or by a name without its ending that is no ordinary word. */
function isPinned(uploadId: string, { running, uploads }: Situation): boolean {
  const fold = (text: string) => text.normalize('NFKC').toLowerCase();
  const name = fold(readyIn(uploads, uploadId)?.filename ?? uploadId);
  const stem = name.replace(/\.\w{1,5}$/, '');
  const names = [name, uploadId, ...(stem.length > 3 && /[^a-z]/.test(stem) ? [stem] : [])];
  const message = fold(running.messages.slice(0, 1).map(textOf).join());
  const attachedAgain = running.messages[0]?.blocks.some(
    (block) => block.kind === 'attachment' && block.uploadId === uploadId,
  );
  return attachedAgain || names.some((known) => message.includes(known));
}

/** All that is free to do once the prompt is being rewritten anyway. */
export function tidy(checkpoint: Checkpoint, situation: Situation): Checkpoint {
  let budget = digestBudget(situation);
  let newest = true;
  const refreshed = (showing: Showing): Showing => {
    const standsIn = showing.form === 'digest' || showing.form === 'placeholder';
    if (!standsIn || showing.turn === situation.running.number) return showing;
    const current = { ...showing, ...standIn(showing.uploadId, situation) };
    if (!current.digest) return current;
    budget -= current.digest.tokens;
    if (budget < 0 && !newest) return { ...showing, form: 'handle', digest: undefined };
    newest = false;
    return current;
  };
  const showings = checkpoint.showings.toReversed().map(refreshed).reverse();
  return { ...checkpoint, showings, shrunkBefore: situation.running.number };
}

/** For a request that Bedrock refused, or a model that does not see: native documents as text, and no images. */
export function plainly(checkpoint: Checkpoint, situation: Situation): Checkpoint {
  const asText = (showing: Showing): Showing => {
    const upload = readyIn(situation.uploads, showing.uploadId);
    const hasText = upload && wholeForms(upload, situation).includes('text');
    return { ...showing, ...(hasText ? { form: 'text' } : standIn(showing.uploadId, situation)) };
  };
  const showings = checkpoint.showings.map((showing) => (showing.form === 'native' ? asText(showing) : showing));
  return { ...checkpoint, showings, plainThrough: situation.running.number };
}
