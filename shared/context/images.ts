import {
  type Checkpoint,
  fileKey,
  filesByKey,
  type ImagePosition,
  type ShownFile,
} from '../conversation/checkpoint.ts';
import { type Block, blocksOf, type PictureFacts } from '../conversation/turn.ts';
import type { ModelProfile } from '../model/profiles.ts';
import { sumOf } from '../numbers.ts';
import { pictureLoad, textLoad } from '../text/room.ts';
import { type Arrival, type ImageLimits, replayImages } from './image-trim.ts';
import type { PromptInputs, PromptTurn } from './types.ts';

/**
 * Whatever the settings say, earlier images take at most three quarters of a request's pictures, which leaves some for
 * documents' pages. All images together take at most five sevenths of its bytes, which leaves the rest for text.
 */
const mostImages = ({ limits }: ModelProfile) => Math.ceil(limits.images * 0.75);
const mostImageBytes = ({ limits }: ModelProfile) => (limits.bytes * 5) / 7;

export interface PlacedImage extends ImagePosition {
  block: Block;
  bytes: number;
}

const pictureOf = (block: Block): PictureFacts | undefined => ('picture' in block ? block.picture : undefined);

/** The one decision on which images a request shows, for both its budget and its bytes. Oldest first. */
export function liveImages(checkpoint: Checkpoint, inputs: PromptInputs): PlacedImage[] {
  const { past, running, profile } = inputs;
  if (!profile.sees) return [];
  const files = filesByKey(checkpoint.files);
  const arrivalsIn = (turn: PromptTurn) => arrivalsOf(turn, checkpoint, files, profile);
  // What came before the first image adds to no image's depth.
  const first = past.find(
    ({ number, messages }) => number >= checkpoint.keepFrom && blocksOf(messages).some(pictureOf),
  );
  const earlier = first ? past.slice(past.indexOf(first)).flatMap(arrivalsIn) : [];
  const [opening = { tokens: 0, images: [] }, ...rounds] = arrivalsIn(running);
  const kept = replayImages([...earlier, opening], limitsOf(inputs)).filter((image) => image.turn < running.number);
  // The running turn's own images go regardless, as far as the model takes them. Its reads stay within the room left.
  const hardLimits = { count: profile.limits.images, bytes: mostImageBytes(profile), depthTokens: Infinity, ratio: 1 };
  const shown = replayImages([{ tokens: 0, images: [...kept, ...opening.images] }], hardLimits);
  return [...shown, ...rounds.flatMap((round) => round.images)];
}

function limitsOf({ settings, profile }: PromptInputs): ImageLimits {
  return {
    count: Math.min(settings.MAX_LIVE_IMAGES || Infinity, mostImages(profile)),
    bytes: Math.min(settings.MAX_LIVE_IMAGE_BYTES || Infinity, mostImageBytes(profile)),
    depthTokens: settings.IMAGE_STRIP_DEPTH_TOKENS || Infinity,
    ratio: settings.IMAGE_STRIP_RATIO,
  };
}

function arrivalsOf(
  turn: PromptTurn,
  checkpoint: Checkpoint,
  files: ReadonlyMap<string, ShownFile>,
  profile: ModelProfile,
): Arrival<PlacedImage>[] {
  // A compaction takes away the messages whose images caused earlier trims, so it records where those trims stood.
  const floor = checkpoint.compaction?.oldestImage ?? { turn: 0, index: 0 };
  const isAdmitted = (image: ImagePosition) =>
    image.turn > (checkpoint.textOnlyThrough ?? 0) && (image.turn - floor.turn || image.index - floor.index) >= 0;
  let index = 0;
  return turn.messages.map((message) => {
    const blocks = blocksOf([message]);
    const images = blocks.flatMap((block) => {
      const picture = pictureOf(block);
      return picture ? { turn: turn.number, index: index++, block, bytes: picture.bytes } : [];
    });
    return {
      tokens: sumOf(blocks, (block) => tokensOnArrival(block, turn.number, files, profile)),
      images: images.filter(isAdmitted),
    };
  });
}

/** A block's size when it was new. Offloading and shrinking do not change it, so they never bring a stripped image back. */
function tokensOnArrival(
  block: Block,
  turn: number,
  files: ReadonlyMap<string, ShownFile>,
  profile: ModelProfile,
): number {
  switch (block.kind) {
    case 'text':
      return textLoad(block.text, profile).tokens;
    case 'attachment':
      return files.get(fileKey(turn, block.uploadId))?.tokens ?? 0;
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
