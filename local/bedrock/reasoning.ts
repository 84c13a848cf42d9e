// A signature vouches for its reasoning and for the prompt before it, so the endpoint need not remember either.
import { blocksOf, fingerprint, type Prompt, turnsOf } from './prompt.ts';
import { ModelRefusal } from './refusal.ts';

/** Starts the id of a tool call that came with reasoning, which must then come back with it. */
export const REASONED_CALL = 'tooluse_reasoned_';

const BINDS_REASONING = /claude-(sonnet|haiku)-5-[56]/;

export function signReasoning(text: string, before: Prompt): string {
  return `${fingerprint(text)}.${fingerprint(blocksOf(before).filter(({ cachePoint }) => !cachePoint))}`;
}

export function checkReasoning(prompt: Prompt, modelId: string): void {
  const modified = '`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified';
  const turns = turnsOf(prompt);
  for (const [index, { content }] of turns.entries()) {
    const thought = content.find(({ reasoningContent }) => reasoningContent)?.reasoningContent?.reasoningText;
    if (!thought) {
      const isLatest = index === turns.length - 2;
      const wasReasoned = content.some(({ toolUse }) => toolUse?.toolUseId?.startsWith(REASONED_CALL));
      if (isLatest && wasReasoned) throw new ModelRefusal(modified);
      continue;
    }
    const { text = '', signature = '' } = thought;
    if (!signature.startsWith(fingerprint(text))) throw new ModelRefusal(modified);
    const before = { ...prompt, messages: prompt.messages?.slice(0, index) };
    if (BINDS_REASONING.test(modelId) && signature !== signReasoning(text, before)) {
      throw new ModelRefusal(
        'Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
      );
    }
  }
}
