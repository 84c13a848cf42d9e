import { ceilingOf } from '../context/budget.ts';
import { whyNotWhole } from '../context/offload-reasons.ts';
import { plan } from '../context/plan.ts';
import { resendTokensOf, resendTokensOfFile } from '../context/resend.ts';
import type { Message } from '../conversation/turn.ts';
import { sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import type { Head } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import { readyIn } from '../store/uploads.ts';
import { lateAttachments } from './compose.ts';
import { withDigests } from './contents.ts';
import { loadHistory } from './history.ts';
import { type OpenLibrary, withLibraries } from './libraries.ts';

const STAND_INS = ['digest', 'handle', 'placeholder'];

/** The plan of a turn that began now, without its message. It is made as a real turn's is, and writes nothing. */
export async function contextView(
  services: Services,
  conversation: ConversationStore,
  head: Head,
  libraries: readonly OpenLibrary[],
) {
  const [{ last, loaded, checkpoint, lastCall }, own, tools, records] = await Promise.all([
    loadHistory(conversation.turns(head.epoch), head),
    conversation.uploads.all(),
    services.tools(),
    conversation.turns(head.epoch).records(),
  ]);
  const known = withLibraries(own, libraries);
  const message: Message = { role: 'user', blocks: lateAttachments(checkpoint, known) };
  const turn = { number: (last?.number ?? 0) + 1, startedAt: services.now(), messages: [message] };
  const past = loaded.filter(({ number }) => number >= checkpoint.keepFrom);
  const { profile } = services.chatModel(head.modelId);
  const draft = { past, running: turn, uploads: known, libraries, profile, tools, settings: services.settings };
  const inputs = {
    ...draft,
    uploads: await withDigests({ services, conversation }, checkpoint, draft, { store: false }),
  };
  const decision = plan(inputs, { checkpoint, lastCall }, turn.startedAt);
  const replyIds = new Set(past.map(({ replyId }) => replyId));
  const events = records.flatMap(({ replyId, ledger }) => (replyIds.has(replyId) ? ledger.events : []));

  const blocks = decision.plan.messages.flatMap(({ role, turn: number, blocks: planned }) =>
    planned
      .filter(({ kind }) => number < turn.number || kind !== 'text')
      .map(({ kind, form, uploadId, load }) => {
        const upload = readyIn(known, uploadId ?? '');
        const wholeTokens = upload && !upload.picture ? resendTokensOfFile(upload, inputs) : undefined;
        const standsIn = upload && !upload.picture && STAND_INS.includes(form ?? '');
        return {
          kind,
          form,
          reason: standsIn ? whyNotWhole(upload, { events, checkpoint }, decision, inputs) : undefined,
          tokens: load.tokens,
          role,
          turn: number,
          uploadId,
          filename: upload?.filename,
          wholeTokens,
        };
      }),
  );
  const all = [{ kind: 'system' as const, tokens: decision.plan.systemLoad.tokens }, ...blocks];
  const tokens = sumOf(all, (block) => block.tokens);
  return {
    cache: decision.cache,
    compacts: decision.compactedFrom !== undefined,
    tokens,
    ceiling: ceilingOf(inputs),
    resendTokens: resendTokensOf(decision.plan, inputs) ?? tokens,
    blocks: all,
  };
}
