import type { ContextView } from '../../client/index.ts';

export type Block = ContextView['blocks'][number];

/** In the order of the chart colours. */
export const GROUPS = ['Files', 'Pages read', 'Messages', 'Summary and notes', 'Instructions'] as const;

const GROUP_OF_KIND: Record<string, (typeof GROUPS)[number]> = {
  system: 'Instructions',
  attachment: 'Files',
  excerpts: 'Pages read',
  tool_call: 'Pages read',
  tool_result: 'Pages read',
  summary: 'Summary and notes',
  notes: 'Summary and notes',
  recovery_note: 'Summary and notes',
};

export const groupOf = ({ kind }: Block) => GROUP_OF_KIND[kind] ?? 'Messages';

const FORMS: Record<string, string> = {
  native: 'Whole, as a PDF',
  text: 'Whole, as text',
  image: 'Image',
  digest: 'Digest',
  handle: 'Name only',
  stripped: 'Name only',
  placeholder: 'Placeholder',
  repeat: 'Attached before',
  pending: 'Not ready yet',
  failed: 'Unreadable',
  removed: 'Deleted',
};

export const formOf = ({ form = '' }: Block) => FORMS[form] ?? form;

const COLD_CAUSES: Record<string, string> = {
  first_turn: 'nothing has been sent yet',
  idle: 'the conversation has been idle',
  prompt_changed: 'the model or its instructions changed',
  rewritten: 'earlier content changed',
};

export const describeCache = (cache: string) =>
  cache === 'warm'
    ? 'The cache is warm, so most of this is billed at a fraction of the price.'
    : `The cache is cold, since ${COLD_CAUSES[cache] ?? cache}.`;
