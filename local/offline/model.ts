import { isImage } from '../../shared/documents/types.ts';
import type { Reply, Respond } from '../bedrock/reply.ts';
import { extract } from './extract.ts';
import { overview } from './overview.ts';
import { answerQuestion, keywordsOf, showPage } from './quotes.ts';
import { type Attachment, type Situation, situationOf } from './situation.ts';
import { DISCLAIMER } from './wording.ts';

const OVERVIEW_WORDS = /^(summar|overview|outline|gist$|tl$|dr$|tldr$|main$|key$|point|brief|short|say|content|topic)/;
const PAGE_NUMBER = /\b(?:page|slide|p\.) ?(\d+)\b/i;

/** The stand-in for both models. It searches and quotes, and understands nothing. */
export function offlineModel(smallModelId: string): Respond {
  return (request, modelId) => {
    // One model may have both jobs, and only the chat gets a tool.
    if (modelId === smallModelId && !request.toolConfig) return { text: extract(request) };
    const reply = nextStep(situationOf(request));
    return reply.text ? { text: `${reply.text}\n\n${DISCLAIMER}` } : reply;
  };
}

function nextStep(situation: Situation): Reply {
  const { question, attachments, latest } = situation;
  const withText = (files: Attachment[]) => files.filter(({ format }) => !isImage(format));
  const documents = withText(attachments);
  const subjects = withText(latest).length > 0 ? withText(latest) : documents;
  const subject = subjects.at(-1);
  if (!subject) {
    const lack = attachments.length > 0 ? 'I cannot look at pictures.' : 'I have no document to read.';
    return { text: `${lack} Attach a PDF, an Office file or a text, then ask about it or ask for a summary.` };
  }
  const page = PAGE_NUMBER.exec(question)?.[1];
  if (page) return showPage(situation, subject, Number(page));
  const asksOverview = keywordsOf(question).every((word) => OVERVIEW_WORDS.test(word));
  return asksOverview ? overview(situation, subjects) : answerQuestion(situation, documents);
}
