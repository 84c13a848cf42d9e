import type { ModelProfile } from '../model/profiles.ts';
import type { Frozen } from '../store/frozen.ts';
import { isIntact } from '../store/uploads.ts';
import { type Load, textLoad, totalLoad } from '../text/room.ts';
import type { Content, PlannedBlock, Situation } from './types.ts';
import { LOST_TEXT, REMOVED_TEXT } from './wording.ts';

/** Some Converse blocks and what they take up. */
export interface Piece {
  contents: Content[];
  load: Load;
}

export const textPiece = (text: string, profile: ModelProfile): Piece => ({
  contents: text.trim() ? [{ literal: { text } }] : [],
  load: textLoad(text, profile),
});

export function frozenPiece(frozen: Frozen, { uploads, profile }: Situation, fallback = LOST_TEXT): Piece {
  if (!isIntact(frozen, uploads)) return textPiece(REMOVED_TEXT, profile);
  return { contents: [{ as: 'text', source: { frozen }, fallback }], load: textLoad(frozen, profile) };
}

export const joinPieces = (pieces: readonly Piece[]): Piece => ({
  contents: pieces.flatMap((piece) => piece.contents),
  load: totalLoad(pieces.map((piece) => piece.load)),
});

export const blockOf = (labels: Omit<PlannedBlock, keyof Piece>, ...pieces: Piece[]): PlannedBlock => ({
  ...labels,
  ...joinPieces(pieces),
});
