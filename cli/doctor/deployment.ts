// The checks against an address. They use a deployment as a user would, in one conversation that is then deleted.
import sharp from 'sharp';
import { type Client, type Conversation, createClient, type Upload } from '../../client/index.ts';
import { bedrockProfile } from '../../shared/model/bedrock/request.ts';
import type { ModelProfile } from '../../shared/model/profiles.ts';
import { costOf, NO_USAGE, promptTokensOf } from '../../shared/model/usage.ts';
import { checkPage, type HostedPage } from './page.ts';
import { dollars, Finding, type Report, Skipped } from './report.ts';
import { coloursIn, FACT_PAGE, sampleDocument, samplePicture } from './samples.ts';

export interface Target {
  /** The address under which `/api` lies. */
  address: string;
  token: string;
  /** The origins of other pages that should be able to call it. */
  origins: readonly string[];
  fetch?: typeof fetch;
}

/** All three turns, if none of them reads the cache. */
const USAGE = { ...NO_USAGE, cacheWriteTokens: 30_000, outputTokens: 1500 };

/** A reply that was held back arrives all at once. A streamed one takes at least this long, or this share of the wait. */
const STREAMED = { ms: 250, share: 0.1 };

const STRANGER = 'https://stranger.invalid';

const SEE_BEDROCK = "`dogear doctor` without an address shows Bedrock's own message. See also the chat function's log.";
const SEE_STREAMING = "Check that the API's integration is set to STREAM, and that no proxy before it buffers.";

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

class DeploymentChecks {
  readonly #report: Report;
  readonly #target: Target;
  readonly #client: Client;
  readonly #conversation: Conversation;
  readonly #document = sampleDocument();
  #model?: ModelProfile;
  #page?: HostedPage;
  #upload?: Upload;
  #formUrl?: string;
  #link?: string;
  #hasAnswered = false;
  /** When the latest question was asked, and then when each piece of its reply arrived. */
  #arrivals: number[] = [];

  constructor(report: Report, target: Target) {
    this.#report = report;
    this.#target = target;
    this.#client = createClient({ baseUrl: target.address, token: target.token, fetch: this.#fetch });
    this.#conversation = this.#client.conversation(`doctor-${crypto.randomUUID()}`);
  }

  async run(): Promise<void> {
    const report = this.#report;
    this.#page = await checkPage(report, this.#fetch, this.#target.address);
    if (!(await report.check('API', () => this.#checkApi()))) return;
    const usd = dollars(costOf(USAGE, this.#model as ModelProfile));
    report.print(
      `Two uploads and three turns follow, in a conversation that is then deleted. Without a cache they cost ${usd}.`,
    );

    await report.check('Upload', () => this.#checkUpload(), {
      remedy: "See upload-complete's log, and its queue's dead letters.",
    });
    await report.check('Abstract', () => this.#checkAbstract(), { remedy: "See upload-enrich's log." });
    await report.check('Cited answer', () => this.#checkAnswer(), { remedy: SEE_BEDROCK });
    await report.check('Streaming', async () => this.#checkStreaming());
    await report.check('Cache', () => this.#checkCache(), { remedy: SEE_BEDROCK });
    await report.check('Picture for the model', () => this.#checkSight(), { remedy: SEE_BEDROCK });
    await report.check('Picture of a page', () => this.#checkPagePicture(), { remedy: "See the chat function's log." });
    await report.check('Response without a body', () => this.#checkEmptyResponse(), {
      remedy: 'The gateway mishandles a streamed 204, so stopping, rating and deleting will fail. Please report this.',
    });
    await report.check('Download', () => this.#checkDownload());
    await report.check('CORS', () => this.#checkCors());
    await report.check('Deletion', () => this.#checkDeletion(), {
      cleansUp: true,
      remedy: `See the chat function's log, and delete the conversation ${this.#conversation.id} yourself.`,
    });
  }

  /** Gives every request the check's time limit, and notes what the client does not tell. */
  readonly #fetch: typeof fetch = async (url, init) => {
    const asked = performance.now();
    const response = await (this.#target.fetch ?? fetch)(url, { ...init, signal: this.#report.signal });
    if (init?.body instanceof FormData) this.#formUrl = String(url);
    if (!String(url).endsWith('/api/chat') || !response.body) return response;
    this.#arrivals = [asked];
    const timed = new TransformStream({
      transform: (bytes, controller) => {
        this.#arrivals.push(performance.now());
        controller.enqueue(bytes);
      },
    });
    return new Response(response.body.pipeThrough(timed), response);
  };

  #call(method: string, path: string): Promise<Response> {
    const { address, token } = this.#target;
    const headers = { authorization: `Bearer ${token}` };
    return this.#fetch(`${address}/api/conversations/${this.#conversation.id}${path}`, {
      method,
      headers,
      redirect: 'manual',
    });
  }

  get #uploaded(): Upload {
    if (!this.#upload) throw new Skipped('It needs the upload.');
    return this.#upload;
  }

  #needAnswer(): void {
    if (!this.#hasAnswered) throw new Skipped('It needs an answer.');
  }

  async #ask(question: string, attach: Upload[] = []) {
    const answer = { text: '', pages: [] as number[] };
    for await (const chunk of this.#conversation.ask(question, { attach })) {
      if (chunk.type === 'text-delta') answer.text += chunk.delta;
      if (chunk.type === 'source-document') answer.pages.push(chunk.providerMetadata.dogear.page);
    }
    return answer;
  }

  async #checkApi(): Promise<string> {
    const { status } = await this.#fetch(`${this.#target.address}/api/conversations`);
    if (status !== 401) {
      throw new Finding(
        `A request without a token got ${status}, and not 401.`,
        "Give the stack's PageUrl or ApiUrl. If you have, see the chat function's log.",
      );
    }
    const [model] = await this.#client.listModels().catch((error) => {
      if (error.status !== 401)
        throw new Finding(error.message, "See the chat function's log, and check JWT_JWKS_URI.");
      throw new Finding('It refuses the token.', "Get a new one. Its `iss` and `aud` must be the deployment's own.");
    });
    this.#model = bedrockProfile({ id: model?.id ?? '' });
    return `It accepts the token, and refuses a request without one. The model is ${model?.id}.`;
  }

  async #checkUpload(): Promise<string> {
    const started = performance.now();
    this.#upload = await this.#conversation.upload('harbour-log.pdf', this.#document.bytes);
    return `A PDF of ${this.#upload.pages} pages was ready in ${seconds(performance.now() - started)}.`;
  }

  async #checkAbstract(): Promise<string> {
    const { digest } = await this.#conversation.waitForUpload(this.#uploaded.uploadId, {
      until: (upload) => upload.enriched,
    });
    if (!digest) throw new Skipped('Digests are turned off.');
    if (!digest.abstract) {
      throw new Finding(
        'The small model wrote none.',
        "Run `dogear doctor` without an address, and see upload-enrich's log.",
      );
    }
    return 'The small model wrote one.';
  }

  async #checkAnswer(): Promise<string> {
    const { code, question } = this.#document;
    const attach = [this.#uploaded];
    const { text, pages } = await this.#ask(question, attach);
    this.#hasAnswered = true;
    if (text.includes(code) && pages.includes(FACT_PAGE)) return `It has the fact, and cites page ${FACT_PAGE}.`;
    throw new Finding(
      `It should give ${code} and cite page ${FACT_PAGE}, but is: ${JSON.stringify(text.slice(0, 200))}`,
      'Check that the system prompt allows such a question, or choose a stronger model.',
    );
  }

  #checkStreaming(): string {
    this.#needAnswer();
    const [asked = 0, first = 0] = this.#arrivals;
    const last = this.#arrivals.at(-1) ?? 0;
    if (last - first < Math.min(STREAMED.ms, (last - asked) * STREAMED.share)) {
      throw new Finding(`The reply came all at once, after ${seconds(first - asked)}.`, SEE_STREAMING);
    }
    return `The reply began after ${seconds(first - asked)}, and ended after ${seconds(last - asked)}.`;
  }

  async #checkCache(): Promise<string> {
    this.#needAnswer();
    await this.#ask('Say the code once more.');
    const { turns } = await this.#conversation.ledger();
    const [before, call] = turns.map(({ calls }) => calls.find(({ purpose }) => purpose === 'chat'));
    const { cache } = turns[1] ?? {};
    if (call?.cacheReadTokens)
      return `The second turn read ${call.cacheReadTokens} of its ${promptTokensOf(call)} tokens from it.`;
    if (cache !== 'warm') throw new Skipped(`With this model and these settings no hit is expected (${cache}).`);
    if (before && promptTokensOf(before) < (this.#model?.cacheMinimumTokens ?? 0)) {
      throw new Skipped('With these settings the prompt is too short to be cached.');
    }
    throw new Finding(
      'The second turn read nothing from it, so turns will cost several times more.',
      'Run this again, since a profile may route to another region. If it stays so, choose another model or profile.',
    );
  }

  async #checkSight(): Promise<string> {
    this.#needAnswer();
    // A model that is unknown here may be described in the deployment's application module.
    if (!this.#model?.sees && !this.#model?.warning) throw new Skipped('This model takes no pictures.');
    const { bytes, colours, question } = await samplePicture();
    const { text } = await this.#ask(question, [await this.#conversation.upload('stripes.png', bytes)]);
    if (coloursIn(text).join() === colours.join()) return `It names the stripes: ${colours.join(', ')}.`;
    throw new Finding(
      `The stripes are ${colours.join(', ')}, but it says: ${JSON.stringify(text.slice(0, 200))}`,
      "Choose a model that takes pictures. If this one does, say `sees: true` in the application module's models.",
    );
  }

  async #checkPagePicture(): Promise<string> {
    const bytes = await (await this.#conversation.picture(this.#uploaded.uploadId, FACT_PAGE)).arrayBuffer();
    try {
      await sharp(bytes).raw().toBuffer();
    } catch {
      throw new Finding('Its bytes were changed on their way.', "Check the API's binary media types, and any proxy.");
    }
    return 'It arrives intact.';
  }

  /** Twice, because a stray byte after the first would spoil the second on the same connection. */
  async #checkEmptyResponse(): Promise<string> {
    if (!this.#formUrl) throw new Skipped('It needs a conversation.');
    for (let count = 0; count < 2; count++) {
      const response = await this.#call('POST', '/stop');
      await response.arrayBuffer();
      if (response.status !== 204) throw new Finding(`A request to stop got ${response.status}, and not 204.`);
    }
    return 'A 204 arrives, and ends.';
  }

  async #checkDownload(): Promise<string> {
    const { status, headers } = await this.#call('GET', `/uploads/${this.#uploaded.uploadId}/file`);
    const link = headers.get('location');
    if (!link) throw new Finding(`The API answered ${status} without a link.`, "See the chat function's log.");
    const response = await this.#fetch(link);
    const remedy = "Check the bucket's policy, and that no service control policy forbids presigned links.";
    if (!response.ok) throw new Finding(`The bucket answered ${response.status}.`, remedy);
    if (!this.#document.bytes.equals(Buffer.from(await response.arrayBuffer()))) {
      throw new Finding('The file came back changed.', 'Check any proxy between you and the bucket.');
    }
    this.#link = link;
    return 'The file comes back unchanged.';
  }

  async #checkCors(): Promise<string> {
    const [page, formUrl, link] = [this.#page, this.#formUrl, this.#link];
    if (!formUrl || !link) throw new Skipped('It needs the upload and the download.');
    const allows = async (url: string, origin: string, method = 'OPTIONS') => {
      const preflight = method === 'OPTIONS' && { 'access-control-request-method': 'POST' };
      const response = await this.#fetch(url, { method, headers: { origin, ...preflight } });
      await response.arrayBuffer();
      return response.ok && [origin, '*'].includes(response.headers.get('access-control-allow-origin') ?? '');
    };
    const api = `${this.#target.address}/api/chat`;
    const origins = [...new Set([...(page ? [page.origin] : []), ...this.#target.origins])];

    if (await allows(api, STRANGER)) throw new Finding('Any origin may call the API.', 'Check any proxy before it.');
    if (page && !(page.mayCall(formUrl) && page.mayCall(link))) {
      throw new Finding(`The page's policy keeps it from calling ${new URL(formUrl).origin}.`, 'Please report this.');
    }
    for (const origin of origins) {
      const isPage = origin === page?.origin;
      const refused = [
        !isPage && !(await allows(api, origin)) && 'call the API',
        !(await allows(formUrl, origin)) && 'upload',
        // After a redirect from one foreign origin to another, a browser hides its own.
        !(await allows(link, isPage ? origin : 'null', 'GET')) && 'download',
      ].filter(Boolean);
      if (refused.length === 0) continue;
      throw new Finding(`${origin} may not ${refused.join(' or ')}.`, 'Deploy with that origin in ALLOWED_ORIGINS.');
    }
    return origins.length > 0
      ? `${origins.join(', ')} may call, upload and download, and a stranger may not call.`
      : 'A stranger may not call. Set ALLOWED_ORIGINS to check your own pages.';
  }

  async #checkDeletion(): Promise<string> {
    const ledger = await this.#conversation.ledger().catch(() => undefined);
    const { status } = await this.#call('DELETE', '');
    if (status === 404 && !this.#formUrl) throw new Skipped('Nothing was stored.');
    if (status !== 204 && status !== 202) throw new Finding(`The API answered ${status}.`);
    if ((await this.#call('GET', '')).status !== 404) throw new Finding('The conversation is still there.');
    // A 202 says that the files are hidden, and will go shortly.
    if (status === 204 && this.#link && (await this.#fetch(this.#link)).ok) {
      throw new Finding('The file is still in the bucket.');
    }
    return `The conversation is gone.${ledger ? ` It cost ${dollars(ledger.totals.costUsd)}.` : ''}`;
  }
}

export const checkDeployment = (report: Report, target: Target): Promise<void> =>
  new DeploymentChecks(report, target).run();
