import { LRUCache } from 'lru-cache';
import type { ModelProfile } from '../../shared/model/profiles.ts';
import { sumOf } from '../../shared/numbers.ts';
import { pdfLoad, pictureLoad, textLoad } from '../../shared/text/room.ts';
import { bytesOf, type Media } from './media.ts';
import { type Block, fingerprint, leavesOf } from './prompt.ts';

const LOOK_BACK_BLOCKS = 20;
const CACHE_TTL_SECONDS = 300;

export interface InputUsage {
  inputTokens: number;
  cacheReadInputTokens: number;
  cacheWriteInputTokens: number;
}

/** The prompt up to the end of one block. */
export interface Prefix {
  key: string;
  tokens: number;
  /** Set where a cache point follows the block. */
  ttlSeconds?: number;
}

export function tokensOf(block: Block, profile: ModelProfile, media?: Media): number {
  if (block.toolResult) return sumOf(leavesOf([block]), (leaf) => tokensOf(leaf, profile, media));
  const [pdf, image, bytes] = [media?.pdfs.get(block), media?.images.get(block), bytesOf(block)];
  if (pdf) return pdfLoad({ ...pdf, bytes: bytes.length }, profile).tokens;
  if (image) return pictureLoad({ ...image, bytes: bytes.length }, profile).tokens;
  const text = block.document ? new TextDecoder().decode(bytes) : (block.text ?? JSON.stringify(block));
  return textLoad(text, profile).tokens;
}

export function prefixesOf(blocks: readonly Block[], profile: ModelProfile, media: Media): Prefix[] {
  const prefixes: Prefix[] = [];
  for (const block of blocks) {
    const last = prefixes.at(-1) ?? { key: profile.id, tokens: 0 };
    if (!block.cachePoint) {
      prefixes.push({ key: fingerprint([last.key, block]), tokens: last.tokens + tokensOf(block, profile, media) });
    } else if (last.tokens >= profile.cacheMinimumTokens) {
      last.ttlSeconds = block.cachePoint.ttl === '1h' ? 3600 : CACHE_TTL_SECONDS;
    }
  }
  return prefixes;
}

/** Bills like the prompt cache: a prefix is written at a cache point, and found again from one shortly after it. */
export function createPromptCache(now: () => number): (prefixes: readonly Prefix[]) => InputUsage {
  const expiries = new LRUCache<string, number>({ max: 20_000 });
  return (prefixes) => {
    const isNearPoint = (index: number) =>
      prefixes.slice(index, index + LOOK_BACK_BLOCKS + 1).some(({ ttlSeconds }) => ttlSeconds);
    const hit = prefixes.findLast(({ key }, index) => (expiries.get(key) ?? 0) > now() && isNearPoint(index));
    const points = prefixes.filter(({ ttlSeconds }) => ttlSeconds);
    for (const { key, ttlSeconds = CACHE_TTL_SECONDS } of hit ? [hit, ...points] : points) {
      expiries.set(key, now() + ttlSeconds * 1000);
    }
    const [read = 0, cached = 0, total = 0] = [hit?.tokens, points.at(-1)?.tokens, prefixes.at(-1)?.tokens];
    return { inputTokens: total - cached, cacheReadInputTokens: read, cacheWriteInputTokens: cached - read };
  };
}
