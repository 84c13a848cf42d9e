import { blocksOf, fingerprint, leavesOf } from '../../local/bedrock/prompt.ts';

export { promptText } from '../../local/bedrock/prompt.ts';

export const imagesIn = (request) => leavesOf(blocksOf(request)).filter((block) => block.image);
export const documentsIn = (request) => leavesOf(blocksOf(request)).filter((block) => block.document);

/** One hash for each block, in the cache's order and without its points. */
const bytesOf = (request) =>
  blocksOf(request)
    .filter((block) => !block.cachePoint)
    .map(fingerprint);

export function extendsPrompt(earlier, later): boolean {
  const blocks = bytesOf(later);
  return bytesOf(earlier).every((block, index) => block === blocks[index]);
}

export const digestPattern = ({ uploadId }) => new RegExp(`<document-digest [^>]*upload_id="${uploadId}"`);
