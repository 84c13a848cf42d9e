import { calcPrice, findProvider, type ModelPrice, type PriceCalculation } from '@pydantic/genai-prices';
import type { ReadProfile } from '../reading/types.ts';

/** USD for a million tokens. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What a provider accepts in one request. */
export interface RequestLimits {
  /** Counted before base64. */
  bytes: number;
  documents: number;
  pdfPages: number;
  images: number;
}

/** All that Dogear must know of a model to plan a request for it and to bill the reply. */
export interface ModelProfile extends ReadProfile {
  id: string;
  /** For the page's model picker. */
  name: string;
  contextTokens: number;
  maxOutputTokens: number;
  /** It reasons before it answers, unasked, and out of the same output tokens. */
  thinks: boolean;
  /** On Bedrock, a tool's result may have a status and pictures. Only Claude and Nova take those. */
  takesRichResults: boolean;
  /** How much of a prompt the provider can cache. */
  caching: 'messages' | 'system' | 'none';
  /** How long the cache keeps a prompt that is not used. */
  cacheSeconds: number;
  /** Shorter prefixes are not cached. */
  cacheMinimumTokens: number;
  limits: RequestLimits;
  prices: Prices;
  /** The prices of a call whose prompt is longer than `tokens`. */
  longContext?: { tokens: number; prices: Prices };
  /** What its operator should be told: that its prices are a guess, or that it is being retired. */
  warning?: string;
}

/** A model as the settings or an application name it. */
export interface ModelEntry extends Partial<Omit<ModelProfile, 'prices' | 'limits' | 'warning'>> {
  id: string;
  /** A known model whose profile this one takes, for an id that does not tell, such as an ARN. */
  like?: string;
  prices?: Partial<Prices>;
  limits?: Partial<RequestLimits>;
}

/** Where a model is served. */
export interface Host {
  /** The provider's name in the price list. */
  priceList?: string;
  limits: RequestLimits;
  /** What holds for a model there that belongs to no known family. */
  defaults?: Partial<ModelProfile>;
}

type Traits = Omit<ModelProfile, 'id' | 'name' | 'limits' | 'prices' | 'longContext'>;

/** An unknown model gets only what every model takes. */
const PLAIN: Traits = {
  contextTokens: 128e3,
  maxOutputTokens: 4096,
  textRate: 1.4,
  pictureTokens: 1600,
  thinks: false,
  caching: 'none',
  cacheSeconds: 300,
  cacheMinimumTokens: 1024,
  sees: false,
  takesPdfResults: false,
  takesRichResults: false,
};

/** As high as those of the most expensive Claude, so that the daily limit errs on the safe side. */
const GUESSED_PRICES: Prices = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 };

export const FREE: Prices = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const CLAUDE: Partial<Traits> = {
  contextTokens: 200e3,
  maxOutputTokens: 8192,
  textRate: 0.95,
  caching: 'messages',
  sees: true,
  takesPdfResults: true,
  takesRichResults: true,
};

/** These count more tokens for the same input. */
const NEWER_CLAUDE = { ...CLAUDE, textRate: 1.4, pictureTokens: 2500, maxOutputTokens: 16_384 };

const NOVA: Partial<Traits> = {
  maxOutputTokens: 5000,
  textRate: 1,
  caching: 'system',
  sees: true,
  takesRichResults: true,
};

/** What the price list does not say. The first pattern that matches a model's name wins. */
const FAMILIES: [RegExp, Partial<Traits>][] = [
  [/claude-3-7/, CLAUDE],
  [/claude-3/, { ...CLAUDE, maxOutputTokens: 4096, caching: 'none', takesPdfResults: false }],
  [
    /claude-sonnet-4-5/,
    { ...CLAUDE, warning: 'Bedrock retires Claude Sonnet 4.5 on 8 April 2027. Move to a later model.' },
  ],
  [/claude-(haiku-4-5|opus-4-[56])/, { ...CLAUDE, cacheMinimumTokens: 4096 }],
  [/claude-opus-4-[78]/, NEWER_CLAUDE],
  [/claude-\w+-4/, CLAUDE],
  [/claude-(sonnet|haiku)-5-5/, { ...NEWER_CLAUDE, thinks: true, cacheMinimumTokens: 512 }],
  [/claude/, { ...NEWER_CLAUDE, thinks: true }],
  [/nova-micro/, { ...NOVA, sees: false }],
  [/nova-(2-)?(lite|pro|premier)/, NOVA],
  [/gpt-(4o|4\.1)/, { textRate: 1, maxOutputTokens: 8192, sees: true }],
  [/gpt-[5-9]/, { textRate: 1, maxOutputTokens: 16_384, thinks: true, sees: true }],
  [/gemini|llama4|pixtral|gemma-3|qwen3-vl/, { textRate: 1, sees: true }],
];

/** The list is read as it was installed. It is never asked to update itself over the network. */
const lookUp = (id: string, providerId?: string): PriceCalculation | null => calcPrice({}, id, { providerId });

/** A name may also be a model's own, as its maker lists it, or short for an id, as "nova-pro" is. */
function lookUpName(name: string, providerId?: string): PriceCalculation | null {
  const inFull = findProvider({ providerId: 'aws' })?.models.find(({ id }) => id.includes(`.${name}-v`))?.id;
  return lookUp(name, providerId) ?? lookUp(name) ?? lookUp(inFull ?? name, 'aws');
}

export const isKnownModel = (name: string): boolean => lookUpName(name) !== null;

/** The list has no names for Claude on Bedrock, but has them for the same models at Anthropic. */
function nameOf(listed: PriceCalculation | null): string | undefined {
  const claude = /claude-.*?(?=-v\d|$)/.exec(listed?.model.id ?? '')?.[0];
  return listed?.model.name ?? (claude && lookUp(claude, 'anthropic')?.model.name);
}

function pricesOf(listed: ModelPrice): Pick<ModelProfile, 'prices' | 'longContext'> {
  const at = (tier: 'base' | 'long'): Prices => {
    const price = (name: string) => {
      const value = listed[`${name}_mtok`];
      return typeof value === 'object' ? (tier === 'long' && value.tiers.at(-1)?.price) || value.base : value;
    };
    const input = price('input') ?? 0;
    const [cacheRead = input, cacheWrite = input] = [price('cache_read'), price('cache_write')];
    return { input, output: price('output') ?? 0, cacheRead, cacheWrite };
  };
  const tokens = typeof listed.input_mtok === 'object' ? listed.input_mtok.tiers[0]?.start : undefined;
  return { prices: at('base'), longContext: tokens ? { tokens, prices: at('long') } : undefined };
}

const unknownModel = (id: string, isPriced: boolean) =>
  `The model ${id} is unknown. Dogear ${isPriced ? '' : 'prices it high, and '}may send it no pictures and use no cache. ` +
  "In the application module's models, name a model that it is like, or give its prices and contextTokens.";

/** An entry's own fields win over the price list, and that over the model's family. */
export function profileOf(entry: ModelEntry, host: Host): ModelProfile {
  const { id, like, prices: ownPrices, limits, ...own } = entry;
  const listed = like ? lookUpName(like, host.priceList) : lookUp(id, host.priceList);
  const family = FAMILIES.find(([pattern]) => pattern.test(like ?? id))?.[1];
  const traits = { ...PLAIN, ...host.defaults, ...family };
  const contextTokens = own.contextTokens ?? listed?.model.context_window ?? traits.contextTokens;
  const { prices, longContext } = listed ? pricesOf(listed.model_price) : { prices: GUESSED_PRICES };
  // The cache's prices follow an entry's price of input: in the list's proportions, or else as the same price.
  const input = ownPrices?.input ?? prices.input;
  const following = (price: number) => (listed && prices.input ? price * (input / prices.input) : input);
  const ownCache =
    ownPrices?.input === undefined
      ? {}
      : { cacheRead: following(prices.cacheRead), cacheWrite: following(prices.cacheWrite) };
  const isDescribed = listed || (ownPrices && own.contextTokens);
  return {
    ...traits,
    id,
    name: nameOf(listed) ?? id,
    contextTokens,
    maxOutputTokens: Math.min(traits.maxOutputTokens, Math.floor(contextTokens / 8)),
    limits: { ...host.limits, ...limits },
    prices: { ...prices, ...ownCache, ...ownPrices },
    longContext: ownPrices ? undefined : longContext,
    ...(!isDescribed && { warning: unknownModel(id, Boolean(ownPrices)) }),
    ...own,
  };
}
