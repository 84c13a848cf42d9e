import { type Load, NO_LOAD } from '../text/room.ts';

/** USD for a million tokens. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface ModelProfile {
  id: string;
  contextTokens: number;
  maxOutputTokens: number;
  /** The model's own count of a text, over `estimateTokens`. */
  textRate: number;
  /** The most that a picture costs, which is also the cost of a native PDF page beside its text. */
  pictureTokens: number;
  /** Shorter prefixes are not cached. */
  cacheMinimumTokens: number;
  /** Where the model takes cache points. */
  caching: 'everywhere' | 'system' | 'none';
  /** Whether it takes images and native PDFs at all. */
  sees: boolean;
  /** Whether it takes a PDF inside a tool result. */
  takesPdfResults: boolean;
  prices: Prices;
  /** Past this many input tokens, every price is multiplied. */
  longContext?: { tokens: number; multiplier: number };
}

/** What Bedrock accepts in one request. */
export const REQUEST_LIMITS = {
  /** Before base64, which must stay under 20 MB together with the JSON around it. */
  bytes: 14e6,
  documents: 5,
  documentBytes: 4.5e6,
  pdfPages: 100,
  images: 20,
} as const;

/** The room in an empty request that may fill `tokens` of the window. */
export function emptyRoom(profile: ModelProfile, tokens: number): Load {
  const { bytes, documents, pdfPages, images } = REQUEST_LIMITS;
  return profile.sees ? { tokens, bytes, documents, pdfPages, images } : { ...NO_LOAD, tokens, bytes };
}

export const CACHE_TTL_SECONDS = 300;

type Family = Omit<ModelProfile, 'id'>;

const claude = (input: number, output: number, cacheRead: number, differences: Partial<Family> = {}): Family => ({
  contextTokens: 1e6,
  maxOutputTokens: 8192,
  textRate: 0.95,
  pictureTokens: 1600,
  cacheMinimumTokens: 1024,
  caching: 'everywhere',
  sees: true,
  takesPdfResults: true,
  prices: { input, output, cacheRead, cacheWrite: input * 1.25 },
  ...differences,
});

const nova = (input: number, output: number, contextTokens: number, sees: boolean): Family => ({
  contextTokens,
  maxOutputTokens: 5000,
  textRate: 1,
  pictureTokens: 1600,
  cacheMinimumTokens: 1024,
  caching: 'system',
  sees,
  takesPdfResults: false,
  prices: { input, output, cacheRead: input / 4, cacheWrite: input },
});

// These think by default, out of the same output budget, and count more tokens for the same input.
const NEWER = { textRate: 1.4, pictureTokens: 2500, maxOutputTokens: 16_384 };

/** The first name that a model's id contains wins. */
const FAMILIES: Record<string, Family> = {
  'claude-sonnet-5-5': claude(2, 10, 0.1, { ...NEWER, cacheMinimumTokens: 512 }),
  'claude-sonnet-5': claude(2, 10, 0.2, NEWER),
  'claude-sonnet-4-6': claude(3, 15, 0.3),
  'claude-sonnet-4-5': claude(3, 15, 0.3, { contextTokens: 200e3 }),
  'claude-haiku-5-5': claude(0.1, 0.5, 0.01, {
    ...NEWER,
    cacheMinimumTokens: 512,
    longContext: { tokens: 100e3, multiplier: 5 },
  }),
  'claude-haiku-4-5': claude(1, 5, 0.1, { contextTokens: 200e3, cacheMinimumTokens: 4096 }),
  'nova-micro': nova(0.035, 0.14, 128e3, false),
  'nova-lite': nova(0.06, 0.24, 300e3, true),
  'nova-2-lite': nova(0.3, 2.5, 1e6, true),
  claude: claude(5, 25, 0.5, { ...NEWER, contextTokens: 200e3 }),
};

/** An unknown model gets only what every model takes, and high prices, so that the daily limit errs on the safe side. */
const UNKNOWN = claude(5, 25, 0.5, {
  contextTokens: 128e3,
  maxOutputTokens: 4096,
  textRate: 1.4,
  caching: 'none',
  sees: false,
  takesPdfResults: false,
});

export function profileOf(id: string): ModelProfile {
  const family = Object.entries(FAMILIES).find(([name]) => id.includes(name))?.[1] ?? UNKNOWN;
  // Geographic inference profiles cost 10% more than global ones, except for the first Nova models.
  const surcharge = /^(?!global\.)[a-z-]+\.(anthropic\.|amazon\.nova-2)/.test(id) ? 1.1 : 1;
  const { input, output, cacheRead, cacheWrite } = family.prices;
  const prices = {
    input: input * surcharge,
    output: output * surcharge,
    cacheRead: cacheRead * surcharge,
    cacheWrite: cacheWrite * surcharge,
  };
  return { ...family, id, prices };
}
