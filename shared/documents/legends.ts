// Bold, italics, underlines and the colours of a design are dropped, since they only stress what the words say. They
// say more where a legend gives them a meaning, as in "New text is underlined", so the pages that it may
// hold for get a notice.
import { range } from '../numbers.ts';
import type { Page, Unit } from './types.ts';

/** In English, German, French, Spanish, Italian, Portuguese and Dutch. */
const COLOUR = `(?:${[
  'red|amber|orange|yellow|green|blue|purple|pink|gr[ae]y',
  '(?:rot|gelb|grün|blau|grau)(?:e[nrs]?)?',
  'rouge|jaune|vert|bleu|gris|rojo|amarillo|verde|azul|rosso|giallo|blu|grigio|vermelho|amarelo|cinza',
  'rood|geel|groen|blauw|grijs',
].join('|')})`;
const COLOURED =
  '(?:text|font|type|cells?|rows?|columns?|boxes|fields|figures|numbers|amounts|values|items|entries|names|dates|ones|shading|background|highlight(?:s|ing)?|zellen|zeilen|felder|zahlen|werte|schrift)';
const MARKED =
  '(?:shown|marked|highlighted|shaded|printed|written|flagged|displayed|appears?|colou?red|(?:surligné|indiqué|marqué|marcad|resaltad|destacad|evidenziat|indicat|segnat)[eoai]?s?)';
const MEANS =
  '(?:means?|indicates?|denotes?|marks|signif(?:y|ies?|ica)|represents?|stands for|bedeutet|indique|indica|betekent|markiert\\w*|hinterlegt\\w*|hervorgehoben\\w*|gemarkeerd\\w*)';

const COLOUR_LEGENDS = [
  `(?:${MARKED}|${COLOURED}|those|anything)(?: are| is)?(?: [ie]n| em)?(?: light| dark| bold)? ${COLOUR}`,
  `${COLOUR}(?: ?=(?!=) ?\\w*|[ -](?:${COLOURED}|${MEANS}|shaded|highlighted))`,
  `in ${COLOUR} (?:are|is|have|has|were|${MEANS})`,
  // One colour before a colon may be a name, but two different ones are a list of meanings.
  `(?<first>${COLOUR})(?::| [-–—(]| for )[^]{1,80}?\\b(?!\\k<first>)${COLOUR}(?::| [-–—(]| for ) ?\\w*`,
  `(?:key|legend[ea]?|légende|leyenda) ?:[^]{0,40}?\\b${COLOUR}`,
  'colou?r[- ](?:cod(?:ed|ing)|key|legend)',
];

/** Words that are hardly ever about anything but type. */
const TYPE_STYLE = `(?:${[
  'bold(?:ed|face\\w*|ing)|italici[sz]ed|italics|underlining|double[- ]under(?:lined?|scored?)',
  'fettgedruckt\\w*|fettdruck|kursiv\\w*|unterstrichene\\w*|italiques?|negritas?|cursivas?|grassetto|corsivo|negrito',
  'itálico|vetgedrukt\\w*|cursief|cursieve|onderstreepte|(?:di|ber)?cetak (?:tebal|miring)',
].join('|')})`;
/** A plan can be bold too, and a report can underline a risk. */
const AMBIGUOUS_STYLE = '(?:bold|italic|underlined?|underscored|fett|gras|unterstrichen|soulignés?|subrayad[oa]s?)';

const TYPE_LEGENDS = [
  TYPE_STYLE,
  `(?:in|en|with|by) ${AMBIGUOUS_STYLE}(?! (?!and|or|are|is|${MEANS})\\w)`,
  `(?:is|are|ist|sind) (?:underlined|unterstrichen)(?! (?:by|in|durch))`,
  `${AMBIGUOUS_STYLE}(?: ?=(?!=) ?\\w*| (?:${COLOURED}|${MEANS}|words|terms|language|matter|results|scores))`,
];

const LEGEND = new RegExp(`\\b(?:${[...COLOUR_LEGENDS, ...TYPE_LEGENDS].join('|')})(?!\\w)`, 'i');

/** Most pages name no colour or style, and this shows it several times faster. */
const NAMES_LOOK = new RegExp(`\\b(?:${COLOUR}|colou?r|${TYPE_STYLE}|${AMBIGUOUS_STYLE})(?!\\w)`, 'i');

/** In other languages, the phrases that speak of type, or of marking in a colour. */
const PHRASES = {
  Polish: 'pogrubion|pogrubieni|kursyw[aą]|tekst podkreślony|na (?:czerwono|zielono|żółto|niebiesko)|czon[eoy] kolorem',
  Czech: 'tučně|tučným písmem|kurzív|podtržen[éýá]|značen[aéoy]? (?:červeně|zeleně|žlutě|modře)',
  Nordic: 'fetstil|fe[dt] skrift|understruk(?:en|na)|(?:r[öø]d|gul|gr[öø]n|blå)(?:mark|[at]? te(?:x|ks)t| skrift)',
  Finnish: 'lihavoi|alleviivat|(?:punaisella|vihreällä|keltaisella|sinisellä) merkit',
  Hungarian: 'félkövér|dőlt betű|aláhúzott|(?:pirossal|zölddel|sárgával|kékkel) (?:jelöl|kiemel)',
  Romanian: 'caractere (?:aldine|îngroșate)|marcate? cu (?:roșu|verde|galben|albastru)',
  Turkish:
    '(?:kalın|koyu) (?:yazı|harf|punto)|altı çizili|(?:kırmızı|yeşil|sarı|mavi) (?:ile|renkle) (?:işaret|göster|yazı)',
  Vietnamese: 'in đậm|in nghiêng|gạch chân|được tô màu',
  Russian:
    'жирным (?:шрифтом|выдел|отмеч)|ен\\S* жирным|полужирн|курсив|подч[её]ркнуты[ей]|(?:красным|зел[её]ным|ж[её]лтым|синим|серым) (?:цветом|шрифтом|выдел|отмеч)|(?:выдел|отмеч)ен[аоы]? (?:цветом|красн|зел|ж[её]лт|син)',
  Ukrainian:
    'жирним (?:шрифтом|виділ|познач)|ен\\S* жирним|підкреслений текст|(?:червоним|зеленим|жовтим|синім) (?:кольором|шрифтом|виділ|познач)',
  Greek: 'έντον[αη] (?:γράμματα|γραφή)|πλάγια γρ|υπογραμμισμέν|με (?:κόκκινο|πράσινο|κίτρινο|μπλε) χρώμα',
  Arabic: 'خط (?:ال)?(?:عريض|غامق|مائل)|تحتها? خط|باللون (?:الأحمر|الأخضر|الأصفر|الأزرق)',
  Hebrew: 'אותיות מודגשות|קו תחתון|מסומ[ןנ]\\S* ב(?:אדום|ירוק|צהוב|כחול)',
  Hindi: '(?:मोटे|बोल्ड|तिरछे) अक्षर|रेखांकित (?:शब्द|पाठ|अंश)|(?:लाल|हरे|पीले|नीले) रंग (?:में|से) (?:चिह्नित|दिखा|लिख)',
  Thai: 'ตัวหนา|ตัวเอียง|ขีดเส้นใต้|(?:อักษร|ตัวเลข|แถบ)สี',
  Chinese: '[粗斜][体體]|加粗|下[划劃][线線]|[红紅绿綠黄黃蓝藍灰]色(?:字|部分|表示|代表|[标標][注註记記示])',
  Japanese:
    '太字|(?<!地)下線|網掛け|[青朱]字|赤字(?:箇所|で[表記示]|部分[はが].{0,12}(?:変更|改定|改訂|修正|追加))|[赤青緑黄]色?の?(?:文字|セル)',
  Korean: '굵은 ?글|굵게 표시|밑줄|기울임|음영 ?(?:표시|처리|부분)|(?:빨간|붉은|파란|노란) ?색? ?(?:글|표시|으로 표시)',
};
const OTHER_LEGEND = new RegExp(Object.values(PHRASES).join('|'), 'i');

/** A page in any of these has letters that English lacks, and this shows it many times faster. */
const OTHER_LETTER = /[À-ÖØ-öø-\u1fff\u3040-\ud7ff]/;

const legendIn = (text: string) =>
  (NAMES_LOOK.test(text) && LEGEND.exec(text)) || (OTHER_LETTER.test(text) ? OTHER_LEGEND.exec(text) : null);

const NOTICE_START = '[Not kept: bold, italics, underlines and unmarked colours';
const noticeOf = (place: string) => `${NOTICE_START}, to which ${place} may give a meaning.]`;

/** A PDF that is attached to a mail has its notices already, and their own words are no legend. */
export const hasLegend = (text: string): boolean => legendIn(text) !== null && !text.includes(NOTICE_START);

export const LOOKS_NOT_KEPT = noticeOf('this page');

/** A legend on these first or last pages may hold for all of them. Any other holds for the pages near it. */
const REACH = { front: 3, back: 2, near: 2 };
/** In characters before a legend. */
const CONTEXT = 250;
const WHOLE_DOCUMENT = /\bthroughout th|\bin this (?:document|report|manual|guide|book|bill|agreement|catalog)/i;
/** A legend in a caption is about that table or picture alone. */
const CAPTION = /^(?:(?:Table|Figure|Fig\.) \d+[.:]|Source:|\[Image)/m;

/** How many pages before and after its own the legend on this page may hold for. */
function reachOf(text: string, index: number, pageCount: number): number {
  const at = legendIn(text)?.index ?? 0;
  if (CAPTION.test(text.slice(Math.max(0, at - CONTEXT), at))) return 0;
  const isAtEnd = index < REACH.front || index >= pageCount - REACH.back;
  return isAtEnd || WHOLE_DOCUMENT.test(text.slice(Math.max(0, at - CONTEXT), at + CONTEXT)) ? pageCount : REACH.near;
}

/** Passes the notice of a page with a legend on to the others that it may hold for, since they are read without it. */
export function withFarLegends(pages: readonly Page[], unit: Unit): Page[] {
  const legends = pages.flatMap(({ text }, index) =>
    text.includes(LOOKS_NOT_KEPT) ? { index, reach: reachOf(text, index, pages.length) } : [],
  );
  if (legends.length === 0) return [...pages];
  const general = legends.find(({ reach }) => reach === pages.length);
  const reaches = new Map(legends.map(({ index, reach }) => [index, reach]));
  return pages.map((page, index) => {
    // A PDF's visual page comes with its picture.
    if ((unit === 'page' && page.visual) || !page.text || page.text.includes(NOTICE_START)) return page;
    const source = general?.index ?? range(index - REACH.near, index + REACH.near).find((near) => reaches.get(near));
    return source === undefined ? page : { ...page, text: `${page.text}\n${noticeOf(`${unit} ${source + 1}`)}` };
  });
}
