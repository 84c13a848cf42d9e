import { sumOf } from '../numbers.ts';

/** `Infinity` where a limit is off. */
export interface ImageLimits {
  count: number;
  bytes: number;
  depthTokens: number;
  ratio: number;
}

export interface Arrival<Image> {
  /** The message's size when it arrived. */
  tokens: number;
  images: readonly Image[];
}

interface Live<Image> {
  image: Image;
  message: number;
  /** The tokens of all the messages before its own. */
  tokensBefore: number;
}

/**
 * The images that are still live after these messages, oldest first. Past a limit they are trimmed well below it,
 * so the prompt is rewritten once per trim and not once per image. There is no state but the messages.
 */
export function replayImages<Image extends { bytes: number }>(
  messages: readonly Arrival<Image>[],
  limits: ImageLimits,
): Image[] {
  const live: Live<Image>[] = [];
  let tokens = 0;

  function isWithin(share: number, depthShare = share): boolean {
    const target = (limit: number, part: number) => (limit === Infinity ? limit : Math.floor(limit * part));
    return (
      live.length <= target(limits.count, share) &&
      sumOf(live, ({ image }) => image.bytes) <= target(limits.bytes, share) &&
      tokens - (live[0]?.tokensBefore ?? tokens) <= target(limits.depthTokens, depthShare)
    );
  }

  function trim(): void {
    if (isWithin(1)) return;
    while (live.length > 0) {
      // Stripping one of a message's images leaves the others just as deep.
      const ofOneMessage = live[0]?.message === live.at(-1)?.message;
      if (live.length === 1 ? isWithin(1) : isWithin(limits.ratio, ofOneMessage ? 1 : limits.ratio)) return;
      live.shift();
    }
  }

  for (const [message, arrival] of messages.entries()) {
    const tokensBefore = tokens;
    tokens += arrival.tokens;
    if (arrival.images.length === 0) trim();
    for (const image of arrival.images) {
      live.push({ image, message, tokensBefore });
      trim();
    }
  }
  return live.map(({ image }) => image);
}
