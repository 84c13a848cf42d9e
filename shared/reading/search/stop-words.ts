const words = (text: string) => text.trim().split(/\s+/);

const GRAMMAR = words(`
  a about above after again against all also am an and another any anything are as at be because been before being
  below between both but by can could did do does doing done down during each either else for from had has have having
  he her here hers him his how i if in into is it its itself just let may me might more most much must my no nor not of
  off on once only or other our out over own s same shall she should so some something such t than that the their
  them then there these they this those through to too under until up upon us very was we were what when where whether
  which while who whom whose why will with within would you your many ll ve re
`);

/** What a message says to the assistant, and not about the subject. */
const REQUEST = words(`
  according answer based continue describe explain find give given go got great hello hi know look mentioned need ok
  okay please provide question read show shown sorry summarise summarize sure tell thank thanks want write yes
  document documents file pdf attached
`);

/** Other languages need no list: a word that is on every page has no weight. */
export const STOP_WORDS: ReadonlySet<string> = new Set([...GRAMMAR, ...REQUEST]);
