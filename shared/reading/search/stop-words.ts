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

/** Words that questions are made of whatever their subject. One of them may be rare in a document, and still tell little. */
export const VAGUE_WORDS: ReadonlySet<string> = new Set(
  words(`
    mention mentions say says said state stated states include included includes including contain contains appear appears
    use used using uses make made take takes get gets see seen come comes happen happened work works require required
    list listed format kind kinds type types example examples following information detail details name named names called
    number amount value total percent percentage sum average calculate compute compare compared comparison difference
    report paper article text page pages slide slides whole entire thing things way ways time times year years
    figure figures chart charts graph graphs diagram picture pictures image images photo photos
    one two three first last new different main key major overall specific exact exactly current currently present available
    good well best higher highest lower lowest largest smallest biggest less least greater among per like still ever really
  `),
);
