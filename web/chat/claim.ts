const BLOCK = 'p, li, tr, h1, h2, h3, h4, h5, h6';
const hasWords = (text: string) => /[\p{L}\p{N}]{2}/u.test(text);

/** Lines and cells are kept apart. A table's header is left out, since its rows are what is cited. */
function textOf(range: Range): string {
  const copy = range.cloneContents();
  for (const label of copy.querySelectorAll('.citation, thead')) label.remove();
  for (const part of copy.querySelectorAll(`${BLOCK}, td, th, br`)) part.after(' ');
  return copy.textContent ?? '';
}

/**
 * What a reply says of a cited page: the words between the citation and the one before it. Where there are none, as
 * under a block quotation or in a row of citations, it is the rest of the paragraph or the one above.
 */
export function claimOf(citation: Element): string {
  const block = citation.closest(BLOCK) ?? citation;
  const citations = [...block.querySelectorAll('.citation')];
  const at = citations.indexOf(citation);
  const between = (from?: Element, to?: Element, within = block) => {
    const range = new Range();
    range.selectNodeContents(within);
    if (from) range.setStartAfter(from);
    if (to) range.setEndBefore(to);
    return textOf(range);
  };
  // "As p. 7 says, …" cites before it tells, so the rest of the sentence counts too.
  const restOfSentence = between(citation, citations[at + 1]).split(/[.!?。](?:\s|$)/)[0] ?? '';
  const own = `${between(citations[at - 1], citation)} ${citations[at + 1] ? '' : restOfSentence}`;
  const quotation = block.closest('blockquote');
  const above = quotation ?? block.previousElementSibling;
  const candidates = [own, between(), above ? between(undefined, undefined, above) : ''];
  return candidates.find(hasWords) ?? '';
}
