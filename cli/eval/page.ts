// The report as one HTML file. The `html` tag escapes every value, and the page's policy lets nothing run or load.
import { readFile } from 'node:fs/promises';
import { html, raw } from 'hono/html';
import type { Parsers } from '../../shared/documents/types.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { WAY_NAMES, WAYS, type Way } from './player.ts';
import { type Result, verdictOf } from './run.ts';
import { notesOf, type Summary, tableOf } from './summary.ts';

/** These keep the page small enough to open and to send. Past them, a cited page is shown as its text alone. */
const PICTURES_AN_ANSWER = 2;
const MOST_PICTURES = 100;

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
table { display: block; overflow-x: auto; overflow-wrap: normal; white-space: nowrap; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #8884; text-align: right }
tbody th { text-align: left; font-weight: normal; white-space: pre-wrap }
article { border-top: 2px solid #8888; margin-top: 2rem }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 2rem }
pre { font: inherit; white-space: pre-wrap; max-height: 30rem; overflow: auto; padding: .75rem; background: #8882 }
img { max-width: 100%; border: 1px solid #8888 }`;

/** Data URLs, by a page's number and its file's path. */
type Pictures = Map<string, string>;

const citedIn = (result: Result, way: Way) => {
  const outcome = result[way]?.outcome;
  return outcome?.kind === 'answer' ? outcome.cited : [];
};

const isWrong = (result: Result, way: Way) => result[way]?.grade?.isRight === false;

/** A wrong answer that cites nothing is shown beside the evidence. */
function pagesToShow(result: Result, way: Way): number[] {
  const cited = citedIn(result, way).map(({ page }) => page);
  return isWrong(result, way) ? (cited.length > 0 ? cited : result.pages).slice(0, PICTURES_AN_ANSWER) : [];
}

async function picturesOf(wrong: readonly Result[], parsers: Parsers): Promise<Pictures> {
  const pictures: Pictures = new Map();
  for (const path of new Set(wrong.map((result) => result.path).filter((each) => /\.pdf$/i.test(each)))) {
    const wanted = wrong
      .filter((result) => result.path === path)
      .flatMap((result) => WAYS.flatMap((way) => pagesToShow(result, way)));
    const pages = [...new Set(wanted)].slice(0, MOST_PICTURES - pictures.size);
    if (pages.length === 0) continue;
    // A page that cannot be drawn still has its text.
    const drawn = await readFile(path)
      .then((bytes) => parsers.pictures(bytes, pages))
      .catch(() => []);
    for (const [index, picture] of drawn.entries()) {
      if (!picture) continue;
      const url = `data:image/${picture.format};base64,${Buffer.from(picture.bytes).toString('base64')}`;
      pictures.set(`${pages[index]} ${path}`, url);
    }
  }
  return pictures;
}

function attemptOf(result: Result, way: Way, pictures: Pictures) {
  const outcome = result[way]?.outcome;
  const shown = pagesToShow(result, way);
  const imageOf = (page: number) => {
    const picture = shown.includes(page) && pictures.get(`${page} ${result.path}`);
    return picture ? html`<img src="${picture}" alt="Page ${page}">` : '';
  };
  const pages = citedIn(result, way).map(
    ({ page, text }) => html`<details ${shown.includes(page) ? 'open' : ''}><summary>Cited: page ${page}</summary>
      ${imageOf(page)}<pre>${text}</pre></details>`,
  );
  const evidence = shown
    .filter(imageOf)
    .map((page) => html`<details open><summary>Evidence: page ${page}</summary>${imageOf(page)}</details>`);
  const reply = outcome?.kind === 'answer' && outcome.text;
  return html`<h4>${WAY_NAMES[way]}: ${verdictOf(result[way])}</h4>
    ${reply === false ? '' : html`<section><div><pre>${reply}</pre></div><div>${pages.length > 0 ? pages : html`<p>It cites no page.</p>${evidence}`}</div></section>`}`;
}

function questionOf(result: Result, pictures: Pictures) {
  const { line, file, question, answer, pages } = result;
  return html`<article><h3>${question}</h3>
    <p>Line ${line}, ${file}${pages.length > 0 ? `. The evidence is on ${formatPages(pages)}` : ''}.</p>
    ${answer === undefined ? '' : html`<p>Known answer: <strong>${answer}</strong></p>`}
    ${WAYS.map((way) => attemptOf(result, way, pictures))}</article>`;
}

export async function pageOf(summary: Summary, results: readonly Result[], parsers: Parsers): Promise<string> {
  const hasWrong = (result: Result) => WAYS.some((way) => isWrong(result, way));
  const wrong = results.filter(hasWrong);
  const others = results.filter((result) => !hasWrong(result));
  const pictures = await picturesOf(wrong, parsers);
  const [headings = [], ...rows] = tableOf(summary);
  const page = await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dogear: answers compared</title><style>${raw(STYLE)}</style></head>
<body><h1>Answers compared</h1>
<table><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${rows.map(([label, ...cells]) => html`<tr><th scope="row">${label}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>
${notesOf(summary).map((note) => html`<p>${note}</p>`)}
<h2>Questions with a wrong answer (${wrong.length})</h2>
${wrong.map((result) => questionOf(result, pictures))}
<h2>Other questions (${others.length})</h2>
<details><summary>Show them</summary>${others.map((result) => questionOf(result, pictures))}</details>
</body></html>`;
  return page.toString();
}
