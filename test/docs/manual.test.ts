import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ERRORS } from '../../shared/errors.ts';
import { API_DOCUMENT, createRoutes } from '../../shared/http/app.ts';
import { DIMENSIONS, METRICS, NAMESPACE } from '../../shared/ledger/catalogue.ts';
import { parseSettings, settingsSchema } from '../../shared/settings.ts';

const code = (text) => `\`${text}\``;
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `|${cells.join('|')}|`).join('\n');

function reference() {
  const defaults = parseSettings({});
  const shown = (value) => (value === undefined || value.length === 0 ? '' : code(value));
  const settings = Object.entries(settingsSchema.shape).map(([name, { description }]) => [
    code(name),
    shown(defaults[name]),
    description,
  ]);
  const { paths } = createRoutes().getOpenAPI31Document(API_DOCUMENT);
  const routes = Object.entries(paths)
    .filter(([path]) => !/^\/api\/libraries\/\{id\}\/(uploads|read)/.test(path))
    .flatMap(([path, methods]) =>
      Object.entries<any>(methods).map(([method, { summary, responses }]) => [
        code(
          `${method.toUpperCase()} ${path.replace('/api/conversations/{id}', 'C').replace('/api/libraries/{id}', 'L')}`,
        ),
        Object.keys(responses).filter(Number).join(', '),
        summary,
      ]),
    );
  const errors = Object.entries(ERRORS).map(([name, [status, meaning]]) => [code(name), status, meaning]);
  const metrics = Object.entries(METRICS).map(([name, { by, description }]) => [
    code(name),
    by ? code(by) : '',
    description,
  ]);
  const dimensions = Object.entries(DIMENSIONS).map(([name, values]) => [code(name), values.map(code).join(', ')]);
  return `# Reference

This page is generated from the schemas in \`shared/\`. After changing one, run \`npx vitest run test/docs --update\`.

## Settings

Set these as environment variables, or in the construct's \`settings\` prop. If a value is bad, Dogear stops and names it.

${table(['Setting', 'Default', 'Meaning'], settings)}

## Routes

\`C\` is \`/api/conversations/{id}\`, and \`L\` is \`/api/libraries/{id}\`. The routes under \`C/uploads\` and \`C/read\` also exist
under \`L\`. [The API](api.md) shows how to use them.

${table(['Route', 'Status', 'Meaning'], routes)}

## Errors

An error is \`{"error": {"code", "message"}}\`. A failed upload and a failed turn carry the same codes.

${table(['Code', 'Status', 'Meaning'], errors)}

## Metrics

Metrics are in the namespace \`${NAMESPACE}\`, with the dimension \`Deployment\`. Some have a second dimension.

${table(['Metric', 'Split by', 'Meaning'], metrics)}

${table(['Dimension', 'Values'], dimensions)}
`;
}

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the manual', () => {
  it('has every setting, route, error and metric as the schemas state it', () =>
    expect(reference()).toMatchFileSnapshot('../../docs/reference.md'));

  it('links only to files and headings that exist, and to each of its pages', () => {
    const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name));
    const links = ['README.md', 'CHANGELOG.md', ...pages].flatMap((page) =>
      [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]+\.\w+)?(?:#([\w-]+))?\)/g)].map(([, file, anchor]) => ({
        page,
        target: file ? join(dirname(page), file) : page,
        anchor,
      })),
    );
    const isBroken = ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    expect(links.filter(isBroken)).toEqual([]);
    expect(pages.filter((page) => !links.some((link) => link.target === page && link.page !== page))).toEqual([]);
  });
});
