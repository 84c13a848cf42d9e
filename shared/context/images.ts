import { type ModelProfile, REQUEST_LIMITS } from '../model/profiles.ts';
import { sumOf } from '../numbers.ts';
import {
  type Block,
  blocksOf,
  type Checkpoint,
  type ImagePosition,
  type PictureFacts,
  type Showings,
  showingKey,
  showingsByKey,
} from '../store/turn.ts';
import { pictureLoad, textLoad } from '../text/room.ts';
import { type Arrival, type ImageLimits, replayImages } from './image-trim.ts';
import type { PromptTurn, Situation } from './types.ts';

/** Whatever the settings say, earlier images leave room for native documents, and all images room for text. */
const MOST_IMAGES = REQUEST_LIMITS.images - REQUEST_LIMITS.documents;
const MOST_IMAGE_BYTES = REQUEST_LIMITS.bytes - 4e6;

export interface PlacedImage extends ImagePosition {
  block: Block;
  bytes: number;
}

const pictureOf = (block: Block): PictureFacts | undefined => ('picture' in block ? block.picture : undefined);

/** The one decision on which images a request shows, for both its budget and its bytes. Oldest first. */
export function liveImages(checkpoint: Checkpoint, situation: Situation): PlacedImage[] {
  const { past, running, profile } = situation;
  if (!profile.sees) return [];
  const showings = showingsByKey(checkpoint);
  const arrivalsIn = (turn: PromptTurn) => arrivalsOf(turn, checkpoint, showings, profile);
  // What came before the first image adds to no image's depth.
  const first = past.find(
    ({ number, messages }) => number >= checkpoint.keepFrom && blocksOf(messages).some(pictureOf),
  );
  const earlier = first ? past.slice(past.indexOf(first)).flatMap(arrivalsIn) : [];
  const [opening = { tokens: 0, images: [] }, ...rounds] = arrivalsIn(running);
  const kept = replayImages([...earlier, opening], limitsOf(situation)).filter((image) => image.turn < running.number);
  // The running turn's own images go regardless, as far as the model takes them. Its reads stay within the room left.
  const hardLimits = { count: REQUEST_LIMITS.images, bytes: MOST_IMAGE_BYTES, depthTokens: Infinity, ratio: 1 };
  const shown = replayImages([{ tokens: 0, images: [...kept, ...opening.images] }], hardLimits);
  return [...shown, ...rounds.flatMap((round) => round.images)];
}

function limitsOf({ settings }: Situation): ImageLimits {
  return {
    count: Math.min(settings.MAX_LIVE_IMAGES || Infinity, MOST_IMAGES),
    bytes: Math.min(settings.MAX_LIVE_IMAGE_BYTES || Infinity, MOST_IMAGE_BYTES),
    depthTokens: settings.IMAGE_STRIP_DEPTH_TOKENS || Infinity,
    ratio: settings.IMAGE_STRIP_RATIO,
  };
}

function arrivalsOf(
  turn: PromptTurn,
  checkpoint: Checkpoint,
  showings: Showings,
  profile: ModelProfile,
): Arrival<PlacedImage>[] {
  // A compaction takes away the messages whose images caused earlier trims, so it records where those trims stood.
  const floor = checkpoint.compaction?.oldestImage ?? { turn: 0, index: 0 };
  const isAdmitted = (image: ImagePosition) =>
    image.turn > (checkpoint.plainThrough ?? 0) && (image.turn - floor.turn || image.index - floor.index) >= 0;
  let index = 0;
  return turn.messages.map((message) => {
    const blocks = blocksOf([message]);
    const images = blocks.flatMap((block) => {
      const picture = pictureOf(block);
      return picture ? { turn: turn.number, index: index++, block, bytes: picture.bytes } : [];
    });
    return {
      tokens: sumOf(blocks, (block) => tokensOnArrival(block, turn.number, showings, profile)),
      images: images.filter(isAdmitted),
    };
  });
}

/** An offload or a shrunk read changes none of these, so it never brings a stripped image back. */
function tokensOnArrival(block: Block, turn: number, showings: Showings, profile: ModelProfile): number {
  switch (block.kind) {
    case 'text':
      return textLoad(block.text, profile).tokens;
    case 'attachment':
      return showings.get(showingKey(turn, block.uploadId))?.tokens ?? 0;
    case 'excerpts':
    case 'readText':
      return textLoad(block.frozen, profile).tokens;
    case 'readPicture':
      return pictureLoad(block.picture, profile).tokens;
    case 'readPdf':
      return block.pages.length * profile.pictureTokens;
    default:
      return 0;
  }
}
