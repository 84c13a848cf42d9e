import { sha256Of } from '../store/keys.ts';
import type { Checkpoint } from '../store/turn.ts';
import type { Situation } from './types.ts';
import { systemPrompt } from './wording.ts';

export const systemPromptOf = (
  { hasDocuments = false, toolOffered = false }: Checkpoint,
  { settings }: Situation,
): string => systemPrompt(settings.SYSTEM_PROMPT, { documents: hasDocuments, tool: toolOffered });

/** Settles the system prompt and the tool. Neither is ever withdrawn, since a change to them empties the cache. */
export function withPrelude(checkpoint: Checkpoint, situation: Situation): Checkpoint {
  const { settings, uploads, profile } = situation;
  const hasDocuments = Boolean(checkpoint.hasDocuments || checkpoint.compaction || uploads.size > 0);
  const next = { ...checkpoint, hasDocuments, toolOffered: hasDocuments && settings.DOCUMENT_READ_ENABLED };
  return { ...next, fingerprint: sha256Of(profile.id + systemPromptOf(next, situation)).slice(0, 12) };
}
