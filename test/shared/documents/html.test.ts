import { expect, it } from 'vitest';
import { readFile, textOfFile } from './read-file.ts';

it.each([
  ['scripts and styles', '<style>p{}</style><script>let a = "<p>"</script><p>Rent &amp; fees</p>', 'Rent & fees'],
  [
    'hidden elements',
    '<body hidden><p hidden>a</p><p style="display: none">b</p>c</body>',
    '[Hidden text: a]\n\n[Hidden text: b]\n\nc',
  ],
  ...[
    '<dialog>a</dialog>',
    '<p style="visibility:hidden">a',
    '<p style="font-size:0">a',
    '<p style="opacity: 0;">a',
    '<pre hidden>a</pre>',
  ].map((html) => [html, html, '[Hidden text: a]']),
  ['a size of nothing that only serves the layout', '<div style="font-size:0"><p style="font-size:9pt">a</div>', 'a'],
  ['a hidden tracker, and padding', '<img hidden src="a.png"><p hidden>a &zwnj; &zwnj; &zwnj;</p>', '[Hidden text: a]'],
  ['a hidden item, which has no number', '<ol><li hidden>a<li>b</ol>', '  [Hidden text: a]\n\n1. b'],
  [
    'a hidden cell, which moves no other, and a hidden row',
    '<table><tr><th>a<th>b<tr><td hidden>0<td>1<td>2<tr hidden><td>3<td>4</table>',
    '| a | b |\n|---|---|\n| 1 | 2 [Hidden text: 0] |\n| [Hidden text: 3] | [Hidden text: 4] |',
  ],
  [
    'white words',
    '<p>a <span style="color:#fff">b</span><div style="background:#000">c <span style="color:#fff">d</span>',
    'a [White text: b]\n\nc d',
  ],
  [
    'a frame',
    '<iframe src="a.html">b</iframe><iframe width=0></iframe>',
    '[Not kept: a page that is shown here in a frame.]',
  ],
  [
    'icons',
    '<table><tr><th>a<th>b<th>c<tr><td><i class="fa fa-check"></i><td><svg aria-label="No"></svg><td><svg></svg></table>',
    '| a | b | c |\n|---|---|---|\n| ✓ | [Drawing: No] | [Icon] |',
  ],
  ['a quotation', 'No.<blockquote>Yes.<blockquote>Well?</blockquote></blockquote>', 'No.\n\n> Yes.\n\n> > Well?'],
  [
    'rules for an attribute, for every screen, and for added words',
    '<style>[data-state="old one"] p {text-decoration:line-through} @media screen {.x {text-decoration:line-through}} .y::after {content:" (sold)"}</style><div data-state="old one"><p>a</div><p class=x>b<p class=y>c',
    '~~a~~\n\n~~b~~\n\nc (sold)',
  ],
  [
    'a striking rule that cannot be tested',
    '<style>:checked + label {text-decoration:line-through}</style><label>a</label><p>b',
    'a\n\n[May be struck out: "a"]\n\nb',
  ],
  [
    'a style sheet that is not in the file',
    '<link rel=stylesheet href=a.css><p><span class="price--old">59</span> 44<p class="d-none">a<p class="d-none d-md-block">b',
    '[Not kept: the style sheets that this page links to, which may strike out or hide text.]\n\n59 44\n\n[May be struck out: "59"]\n\n[Hidden text: a]\n\nb',
  ],
  ['a link to fonts alone', '<link rel=stylesheet href="//fonts.example.org/css"><p class="hidden old-price">a', 'a'],
  [
    'hidden typefaces',
    '<p>a <b hidden>b <i>c</i></b><font size=2 style="display:none">d</font><b>e</b> f',
    'a e f\n\n[Hidden text: b cd]',
  ],
  [
    'inline markup',
    'un<b>believ</b>able <a href="/x">link</a><br>10<sup>6</sup> <del>old</del>',
    'unbelievable link\n10^6 ~~old~~\n\n[Link: link → /x]',
  ],
  ['an embedded picture', '<img alt="Floor plan" src="data:image/png;base64,AAAA">', '[Image 1: Floor plan]'],
  [
    'a picture that is not in the file',
    '<img alt="Plan" src="plan.png"><img src="a.png"><img alt="" src="b.png">',
    '[Image: Plan][Image]',
  ],
  ['a line through by style', '<b style="text-decoration: line-through">$<i>59</i></b> $44', '~~$59~~ $44'],
  [
    'a line through by a style sheet',
    '<style>.old, .gone li { text-decoration: line-through } p.old { text-decoration: none } a:hover { text-decoration: line-through }</style><b class=old>a</b><p class=old>b</p><ul class=gone><li>c</ul><ul><li><a>d</a></ul>',
    '~~a~~\n\nb\n\n- ~~c~~\n\n- d',
  ],
  [
    'text that a style sheet hides',
    '<style>.tab, .wide {display:none} .tab.on {display:block} @media (min-width: 9em) {.wide {display:block}}</style><p class=tab>a<p class="tab on">b<p class=wide>c',
    '[Hidden text: a]\n\nb\n\nc',
  ],
  [
    'insertions and highlights',
    '<ins>a</ins> <mark>b</mark> <span style="background:#0f0">c</span><div style="background:#ff0">d</div>',
    '{++a++} ==b== ==c==🟩\n\nd',
  ],
  ['the Symbol font', '50 <font face="Symbol">m</font>g', '50 μg'],
  [
    'boxes and a list of choices',
    '<input type=checkbox checked>a <span aria-checked=false>b</span><select><option>c<option selected>d</select>',
    '☒ a ☐ b d [Not chosen: c]',
  ],
  [
    'a link in a heading, and one in a menu',
    '<nav><a href="/">Home</a></nav><h1><a href="https://example.org">Rent</a></h1>',
    'Home\n\n# Rent\n\n[Link: Rent → https://example.org]',
  ],
  [
    'very many links to one site',
    '<a href="/a"></a>'.repeat(101),
    "[Addresses of links left out: 101 to the page's own site]",
  ],
  [
    'a header of two levels, and a coloured cell',
    '<table><tr><th rowspan=2>City<th colspan=2>2024<tr><th>H1<th>H2<tr><td>Oslo<td bgcolor=red><td>2</table>',
    '| City | 2024 H1 | 2024 H2 |\n|---|---|---|\n| Oslo | 🟥 | 2 |',
  ],
  ['nested lists', '<ol start="3"><li>a<ul><li>b</ul><li>c</ol>', '3. a\n\n  - b\n\n4. c'],
  ['lettered clauses', '<ol type="a"><li>x<li>y<ol type="I" start="4"><li>z</ol></ol>', 'a. x\n\nb. y\n\n  IV. z'],
  ['an old way to strike out', '<strike>800</strike> 900', '~~800~~ 900'],
  ['a table that is never closed', '<table><tr><td>a<td>b</tr><p>The rest', '| a | b |\n|---|---|\n\nThe rest'],
  ['code', '<pre>if a:\n    b &lt; c</pre>', '```\nif a:\n    b < c\n```'],
  [
    'merged cells',
    '<table><tr><td colspan="3">Rents<tr><th>City<th>Year<th>Rent<tr><td rowspan="2">Oslo<td>2023<td>9|1<tr><td>2024<td>10</table>',
    'Rents\n\n| City | Year | Rent |\n|---|---|---|\n| Oslo | 2023 | 9\\|1 |\n| Oslo | 2024 | 10 |',
  ],
  [
    'a header without a row, and a nested table',
    '<table><thead><th>a</th><th>b</th></thead><tr><td>1</td><td><table><tr><td>w<td>x<tr><td>y<td>z</table></td></tr></table>',
    '| a | b |\n|---|---|\n| 1 | w, x; y, z |',
  ],
  ['a table that lays out the page', '<table><tr><td>Menu<td><h1>News</h1><p>Text</table>', 'Menu\n\n# News\n\nText'],
])('reads a page with %s', async (_, html, text) => {
  expect(await textOfFile(html, 'page.html')).toBe(text);
});

it('outlines a page by its headings and captions, without its menus', async () => {
  const html =
    '<nav><h2>Menu</h2></nav><h1>Lease <i>2024</i></h1><h3>Rent</h3><figure><figcaption>The plan</figcaption></figure>';
  const { sections, captions } = await readFile(html, 'page.html');
  expect(sections).toEqual([
    { title: 'Lease 2024', page: 1, level: 1 },
    { title: 'Rent', page: 1, level: 3 },
  ]);
  expect(captions).toEqual([{ title: 'The plan', page: 1 }]);
});

it('reads an old page that never closes its tags', async () => {
  expect(await textOfFile('<p><font size=2>a'.repeat(300), 'page.html')).toBe(Array(300).fill('a').join('\n\n'));
});

it('refuses nesting past the limit, with its number', async () => {
  await expect(readFile(`${'<div>'.repeat(300)}a`, 'page.html')).rejects.toThrow(/256 levels/);
});

it.each([
  [
    'a child, but no deeper element',
    '.a > span { text-decoration: line-through }',
    '<p class=a><span>1</span> <q><span>2</span></q>',
    /^~~1~~ \W?2\W?$/,
  ],
  ['any element', '.a * { text-decoration: line-through }', '<p class=a><span>1</span> 2', /^~~1~~ 2$/],
  [
    'a name in capitals or with accents',
    'SPAN.gelöscht { text-decoration: line-through }',
    '<span class=gelöscht>1</span>',
    /^~~1~~$/,
  ],
  ['what lacks a class', '.a:not(.b) { display: none }', '<p class="a b">1<p class=a>2', /^1\s+\[Hidden text: 2]$/],
  [
    'an element with its own style, if it is important',
    '.a { display: block !important }',
    '<p class=a style="display:none">1',
    /^1$/,
  ],
  [
    'an element that many later rules name',
    `.a p { text-decoration: line-through } ${'.b p { color: #333 }'.repeat(60)}`,
    '<div class=a><p>1',
    /^~~1~~$/,
  ],
  [
    'white letters on a picture',
    '.a { background-image: url(a.png); color: #fff }',
    '<p class=a>Up 1.<p>Down 2.',
    /^Up 1/,
  ],
])('a rule applies to %s', async (_, css, body, expected) => {
  expect(await textOfFile(`<style>${css}</style>${body}`, 'page.html')).toMatch(expected);
});

it.each([
  ['fa-circle-check', '✓ a'],
  ['bi-x-circle-fill', '✗ a'],
  ['fa-ticket', 'a'],
  ['fa-x-ray', 'a'],
])('the icon %s reads %j', async (icon, expected) => {
  expect(await textOfFile(`<p><i class="${icon}"></i> a`, 'page.html')).toBe(expected);
});
