import type { ContextView } from '../../client/index.ts';

export type Block = ContextView['blocks'][number];

/** In the order of the chart colours. */
export const GROUPS = ['Files', 'Reads and tools', 'Messages', 'Summary and notes', 'Instructions'] as const;

const GROUP_OF_KIND: Record<string, (typeof GROUPS)[number]> = {
  system: 'Instructions',
  attachment: 'Files',
  catalogue: 'Files',
  excerpts: 'Reads and tools',
  tool_call: 'Reads and tools',
  tool_result: 'Reads and tools',
  summary: 'Summary and notes',
  notes: 'Summary and notes',
  recovery_note: 'Summary and notes',
};

export const groupOf = ({ kind }: Block) => GROUP_OF_KIND[kind] ?? 'Messages';

/** Each form's name, and what is always true of it. */
const FORMS: Record<string, [name: string, why?: string]> = {
  text: ['Whole', 'It is short enough to send in full.'],
  image: ['Image', 'An image has no shorter form.'],
  digest: ['Digest'],
  handle: ['Name only', 'There is no room for its digest.'],
  stripped: ['Name only', 'Newer images have taken its place, or the model cannot see it.'],
  placeholder: ['Placeholder', 'It has no digest, or digests are turned off.'],
  repeat: ['Attached before', 'It is in the request already.'],
  pending: ['Not ready yet', 'It was still being parsed when this message was sent.'],
  failed: ['Unreadable', 'The model is told why.'],
  removed: ['Deleted', 'The model is told that it is gone.'],
};

const WHY_NOT_WHOLE: Record<string, string> = {
  too_long: 'It is too long to send whole.',
  awaits_ocr: 'Some of its pages are waiting for OCR.',
  paste: 'It is a message that was too long to send whole.',
  result: "It is a tool's result that was too long to send whole.",
  cold: 'It was whole until the cache went cold, after which resending it costs the full price.',
  next_turn: 'The settings send a file whole in its own turn only.',
  limit: "Whole, it would take the request past the model's limits.",
  compaction: 'It made room when the conversation grew long.',
  on_arrival: 'When it was attached, there was no room for it or it was waiting for OCR.',
};

/** A file's form, and why it has that one. */
export function describeForm({ form = '', reason = '' }: Block): { name: string; why: string } {
  const [name, always] = FORMS[form] ?? [form];
  return { name, why: [WHY_NOT_WHOLE[reason], always].filter(Boolean).join(' ') };
}

const COLD_CAUSES: Record<string, string> = {
  first_turn: 'nothing has been sent yet',
  idle: 'the conversation has been idle',
  prompt_changed: 'the model, its tools, its instructions or the libraries changed',
  file_deleted: 'a file was deleted',
  rewritten: 'earlier content changed',
};

export function describeCache(cache: string): string {
  if (cache === 'warm') return 'The cache is warm, so most of this is billed at a fraction of the price.';
  if (cache === 'no_cache') return 'This model does not cache messages, so each request is billed in full.';
  return `The cache is cold, since ${COLD_CAUSES[cache] ?? cache}.`;
}
