import type { Cut } from '../shared/conversation/turn.ts';

/** What a user is told of a reply's `cutShort`. */
export const CUT_SHORT: Record<Cut, string> = {
  length: "The reply was cut at the model's limit.",
  'content-filter': "The reply was cut by the model's content filter.",
  other: 'The model was still reading when its rounds were used up.',
};
