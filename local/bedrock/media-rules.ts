// The limits are spelled out here, and not taken from the product's own table, so that a mistake there is caught.
import type { ModelProfile } from '../../shared/model/profiles.ts';
import { sumOf } from '../../shared/numbers.ts';
import { bytesOf, type Media } from './media.ts';
import { type Block, blocksOf, leavesOf, type Prompt, type Turn, turnsOf } from './prompt.ts';
import { ModelRefusal, Refusal } from './refusal.ts';

const DOCUMENT_FORMATS = ['xlsx', 'txt', 'pdf', 'csv', 'md', 'doc', 'html', 'xls', 'docx'];
const DOCUMENT_NAME = /^(?!.*\s\s)[A-Za-z0-9\s()[\]-]{1,200}$/s;
const IMAGE_BASE64_BYTES = 5 * 2 ** 20;

/** Bedrock's rules on documents, citations and images. */
export function checkMedia(prompt: Prompt, media: Media, profile: ModelProfile): void {
  const documents = leavesOf(blocksOf(prompt)).filter(({ document }) => document);
  if (!profile.sees && media.pdfs.size + media.images.size > 0) {
    throw new Refusal("This model doesn't support the image or document content block that you provided.");
  }
  for (const turn of turnsOf(prompt)) checkPlacement(turn, profile);
  for (const block of documents) checkDocument(block, profile);
  checkDocumentsTogether(documents, media);
  checkImages(media);
}

function checkPlacement({ role, content }: Turn, profile: ModelProfile): void {
  if (role !== 'user' && content.some(({ document, image }) => document || image)) {
    throw new Refusal('Only a user message can contain documents and images.');
  }
  if (content.some(({ document }) => document) && !content.some(({ text }) => text)) {
    throw new Refusal('A text block must be included when using documents. Add a text block and retry your request.');
  }
  for (const { document } of leavesOf(content.filter(({ toolResult }) => toolResult))) {
    if (document?.citations?.enabled) throw new Refusal('Citations are not supported in tool result documents.');
    if (document?.format === 'pdf' && !profile.takesPdfResults) {
      throw new Refusal("This model doesn't support PDF documents in tool results.");
    }
  }
}

function checkDocument(block: Block, profile: ModelProfile): void {
  const { name = '', format = '', source, citations } = block.document ?? {};
  if (!DOCUMENT_NAME.test(name)) {
    throw new Refusal(
      "The document file name can only contain alphanumeric characters, whitespace characters, hyphens, parentheses, and square brackets. The name can't contain more than one consecutive whitespace character.",
    );
  }
  if (!DOCUMENT_FORMATS.includes(format)) {
    throw new Refusal(
      `Unsupported MIME type: ${format}. Retry your request with a supported file type: ${DOCUMENT_FORMATS.join(', ')}`,
    );
  }
  if (format !== 'pdf' && bytesOf(block).length > 4.5e6) {
    throw new Refusal('The maximum document size is 4.5 MB. Reduce the size of your document and retry your request.');
  }
  if (source?.s3Location && !profile.id.includes('nova'))
    throw new ModelRefusal('document.source.type: Field required');
  if (citations?.enabled && format !== 'pdf' && format !== 'txt') {
    throw new Refusal('Unsupported document format. Only txt and pdf formats are supported when citations are enabled');
  }
}

function checkDocumentsTogether(documents: Block[], { pdfs }: Media): void {
  if (documents.length > 5) {
    throw new Refusal(
      "You can't include more than 5 documents in a request. Reduce the number of documents and retry your request.",
    );
  }
  if (new Set(documents.map(({ document }) => document?.name)).size < documents.length) {
    throw new Refusal("Messages can't contain duplicate document names. Rename the document and retry your request.");
  }
  if (new Set(documents.map(({ document }) => document?.citations?.enabled ?? false)).size > 1) {
    throw new ModelRefusal(
      'Citations must be either enabled or disabled on all `document` blocks. A mixture of enabling and disabling is not supported at this time.',
    );
  }
  if (sumOf(pdfs.values(), ({ pages }) => pages) > 100) {
    throw new ModelRefusal('A maximum of 100 PDF pages may be provided.');
  }
}

function checkImages({ images, pdfs }: Media): void {
  if (images.size + pdfs.size > 20) {
    throw new ModelRefusal(`too many images and documents: ${images.size} + ${pdfs.size} > 20`);
  }
  for (const [block, { format, width, height }] of images) {
    const encoded = 4 * Math.ceil(bytesOf(block).length / 3);
    if (encoded > IMAGE_BASE64_BYTES) {
      throw new ModelRefusal(`image exceeds 5 MB maximum: ${encoded} bytes > ${IMAGE_BASE64_BYTES} bytes`);
    }
    if (format !== block.image?.format) {
      throw new ModelRefusal(`Image does not match the provided media type image/${block.image?.format}`);
    }
    if (Math.max(width, height) > 8000) {
      throw new ModelRefusal('At least one of the image dimensions exceed max allowed size: 8000 pixels');
    }
  }
}
