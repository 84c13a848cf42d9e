import type { ContentBlockDelta, ConverseStreamOutput, StopReason } from '@aws-sdk/client-bedrock-runtime';
import type { DogearError } from '../errors.ts';
import type { Usage } from './usage.ts';

export type ReplyBlock =
  | { kind: 'text'; text: string }
  | { kind: 'reasoning'; text: string; signature?: string; redacted?: Uint8Array }
  | { kind: 'toolUse'; id: string; name: string; json: string };

export interface Reply {
  blocks: ReplyBlock[];
  /** Both are missing where the stream ended early. */
  stopReason?: StopReason;
  usage?: Usage;
  failure?: DogearError;
}

export const textOfReply = (reply: Reply): string =>
  reply.blocks.map((block) => (block.kind === 'text' ? block.text : '')).join('');

/** Folds the events of a ConverseStream into a reply. */
export class ReplyBuilder {
  readonly #blocks = new Map<number | undefined, ReplyBlock>();
  #stopReason?: StopReason;
  #usage?: Usage;

  add({ contentBlockStart, contentBlockDelta, messageStop, metadata }: ConverseStreamOutput): void {
    const toolUse = contentBlockStart?.start?.toolUse;
    if (toolUse) {
      const { toolUseId: id = '', name = '' } = toolUse;
      this.#blocks.set(contentBlockStart.contentBlockIndex, { kind: 'toolUse', id, name, json: '' });
    }
    if (contentBlockDelta?.delta) this.#extend(contentBlockDelta.contentBlockIndex, contentBlockDelta.delta);
    if (messageStop) this.#stopReason = messageStop.stopReason;
    if (metadata?.usage) {
      const { inputTokens = 0, outputTokens = 0, cacheReadInputTokens, cacheWriteInputTokens } = metadata.usage;
      this.#usage = {
        inputTokens,
        cacheReadTokens: cacheReadInputTokens ?? 0,
        cacheWriteTokens: cacheWriteInputTokens ?? 0,
        outputTokens,
      };
    }
  }

  get reply(): Reply {
    return { blocks: [...this.#blocks.values()], stopReason: this.#stopReason, usage: this.#usage };
  }

  /** Text and reasoning blocks have no start event: their first delta opens them. */
  #extend(index: number | undefined, { text, reasoningContent, toolUse }: ContentBlockDelta): void {
    const block: ReplyBlock = this.#blocks.get(index) ?? { kind: reasoningContent ? 'reasoning' : 'text', text: '' };
    this.#blocks.set(index, block);
    if (block.kind === 'toolUse') block.json += toolUse?.input ?? '';
    else block.text += text ?? reasoningContent?.text ?? '';
    if (block.kind === 'reasoning') {
      block.signature ??= reasoningContent?.signature;
      block.redacted ??= reasoningContent?.redactedContent;
    }
  }
}
