import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ERRORS } from '../../shared/errors.ts';
import { API_DOCUMENT, createRoutes } from '../../shared/http/app.ts';
import { DIMENSIONS, METRICS, NAMESPACE } from '../../shared/ledger/catalogue.ts';
import { parseSettings, settingsSchema } from '../../shared/settings.ts';

const code = (text) => `\`${text}\``;
const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function reference() {
  const defaults = parseSettings({});
  const shown = (value) => (value === undefined || value.length === 0 ? '' : code(value));
  const settings = Object.entries(settingsSchema.shape).map(([name, { description }]) => [
    code(name),
    shown(defaults[name]),
    description,
  ]);
  const routes = Object.entries(createRoutes().getOpenAPI31Document(API_DOCUMENT).paths).flatMap(([path, methods]) =>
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

They are environment variables, and the construct's \`settings\` prop. A bad value stops start-up or synthesis, and names itself.

${table(['Setting', 'Default', ''], settings)}

## Routes

\`C\` is \`/api/conversations/{id}\`, and \`L\` is \`/api/libraries/{id}\`. [The API](api.md) shows them in use, and \`GET /api/openapi.json\` has every schema.

${table(['Route', 'Status', ''], routes)}

## Errors

An error is \`{"error": {"code", "message"}}\`. A failed upload and a failed turn carry the same codes.

${table(['Code', 'Status', ''], errors)}

## Metrics

They are in the namespace \`${NAMESPACE}\`, with the dimension \`Deployment\`. Some are also split by a second one.

${table(['Metric', 'Split by', ''], metrics)}

${table(['Dimension', 'Values'], dimensions)}
`;
}

describe('the manual', () => {
  it('has every setting, route, error and metric as the schemas state it', () =>
    expect(reference()).toMatchFileSnapshot('../../docs/reference.md'));

  it('links only to files that exist, and to each of its pages', () => {
    const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.md'))
      .map((name) => join('docs', name));
    const targets = ['README.md', ...pages].flatMap((page) =>
      [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)/g)].map(([, target]) =>
        join(dirname(page), target),
      ),
    );
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
    expect(pages.filter((page) => !targets.includes(page))).toEqual([]);
  });
});
