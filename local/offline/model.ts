import { isImage } from '../../shared/documents/types.ts';
import { parseQuery } from '../../shared/reading/search/terms.ts';
import type { Reply, Respond } from '../bedrock/reply.ts';
import { extract } from './extract.ts';
import { overview } from './overview.ts';
import { type Attachment, type ParsedRequest, parseRequest } from './parsed-request.ts';
import { answerQuestion, showPage } from './quotes.ts';
import { DISCLAIMER, plain } from './wording.ts';

/** A question that holds nothing else is about the whole document. */
const ASKS_OVERVIEW =
  /\b((short |brief )?(summary|overview|outline)|briefly|gist|tl;?dr|(main|key) points|says?|(the|this) (report|paper))\b/gi;
const PAGE_NUMBER = /\b(?:page|slide|p\.) ?(\d+)\b/i;

/** The stand-in for both models. It searches and quotes, and understands nothing. */
export function offlineModel(smallModelId: string): Respond {
  return (request, modelId) => {
    // One model may have both jobs, and only the chat gets a tool.
    if (modelId === smallModelId && !request.toolConfig) return { text: extract(request) };
    const parsed = parseRequest(request);
    const reply = nextStep(parsed);
    const apologies = parsed.unusable.map((name) => `I could not read ${plain(name)}.`);
    return reply.text ? { text: [...apologies, reply.text, DISCLAIMER].join('\n\n') } : reply;
  };
}

function nextStep(parsed: ParsedRequest): Reply {
  const { question, attachments, latest } = parsed;
  const withText = (files: Attachment[]) => files.filter(({ format }) => !isImage(format));
  const documents = withText(attachments);
  const subjects = withText(latest).length > 0 ? withText(latest) : documents;
  const subject = subjects.at(-1);
  if (!subject) {
    const lack = attachments.length > 0 ? 'I cannot look at pictures.' : 'I have no document to read.';
    return { text: `${lack} Attach a PDF, an Office file or a text, then ask about it or ask for a summary.` };
  }
  const page = PAGE_NUMBER.exec(question)?.[1];
  if (page) return showPage(parsed, subject, Number(page));
  const asksOverview = parseQuery(question.replace(ASKS_OVERVIEW, '')).terms.length === 0;
  return asksOverview ? overview(parsed, subjects) : answerQuestion(parsed, documents);
}
