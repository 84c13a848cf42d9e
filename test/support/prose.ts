const WORDS = `harbour pilot berth tide ledger cargo survey vessel crane permit quay tariff mooring channel beacon
  manifest draught customs ballast charter`.split(/\s+/);

/** About `characters` of sentences, one on a line, that are the same for the same seed. */
export function prose(characters: number, seed = 1): string {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const word = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return WORDS[(state >>> 16) % WORDS.length];
  };
  let text = '';
  while (text.length < characters) text += `${Array.from({ length: 9 }, word).join(' ')}.\n`;
  return text;
}

/** Markdown of about `characters`, with two headings and `fact` in the middle. */
export const report = (characters: number, fact = '', seed = 1) =>
  `# Harbour report\n\n${prose(characters / 2, seed)}\n${fact}\n\n# Tariffs\n\n${prose(characters / 2, seed + 1)}`;
