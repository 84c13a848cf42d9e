import type { Readable } from 'node:stream';
import busboy from 'busboy';
import { S3Error } from './errors.ts';
import type { Call } from './exchange.ts';
import { checkSignature } from './signature.ts';

/** By their names in lower case. */
type Fields = Map<string, string>;

type Condition =
  ['eq' | 'starts-with', field: string, value: string] | ['content-length-range', least: number, most: number];

interface Policy {
  expiration: string;
  /** An object is short for `eq`. */
  conditions: (Condition | Record<string, string>)[];
}

interface SizeRange {
  least: number;
  most: number;
}

/** The key of a form that its policy allows, and its file, which throws once it breaks the policy's size range. */
export async function acceptPost(call: Call, bucket: string, secret: string) {
  const { fields, file } = await readUpToFile(call).catch(() => {
    throw new S3Error('MalformedPOSTRequest', 'The body of your POST request is not a well-formed form with a file.');
  });
  const field = (name: string) => fields.get(name) ?? '';
  if (!field('policy')) throw new S3Error('AccessDenied', 'Access Denied');
  checkSignature(secret, field('x-amz-credential'), field('policy'), field('x-amz-signature'));
  const size = checkPolicy(field('policy'), fields.set('bucket', bucket));
  return { key: field('key'), body: withinRange(file, size) };
}

/** Like S3, this ignores whatever follows the file. */
function readUpToFile({ headers, body }: Call): Promise<{ fields: Fields; file: Readable }> {
  return new Promise((resolve, reject) => {
    const fields: Fields = new Map();
    const form = busboy({ headers, limits: { fields: 50, fieldSize: 20_000, files: 1 } })
      .on('field', (name, value) => fields.set(name.toLowerCase(), value))
      .on('file', (_, file) => resolve({ fields: new Map(fields), file: file.on('error', reject) }))
      .on('error', reject)
      .on('close', reject);
    body.on('error', (error) => form.destroy(error)).pipe(form);
  });
}

function checkPolicy(encoded: string, fields: Fields): SizeRange {
  const denied = (reason: string) => new S3Error('AccessDenied', `Invalid according to Policy: ${reason}`);
  const policy: Policy = JSON.parse(Buffer.from(encoded, 'base64').toString());
  if (Date.now() > Date.parse(policy.expiration)) throw denied('Policy expired.');

  const conditions = policy.conditions.flatMap((condition): Condition[] =>
    Array.isArray(condition)
      ? [condition]
      : Object.entries(condition).map(([name, value]) => ['eq', `$${name}`, value]),
  );
  const uncovered = new Set(fields.keys());
  let size = { least: 0, most: Number.POSITIVE_INFINITY };
  for (const condition of conditions) {
    if (condition[0] === 'content-length-range') {
      size = { least: condition[1], most: condition[2] };
      continue;
    }
    const [operator, variable, wanted] = condition;
    const name = variable.slice(1).toLowerCase();
    const value = fields.get(name) ?? '';
    const holds = operator === 'eq' ? value === wanted : value.startsWith(wanted);
    if (!holds) throw denied(`Policy Condition failed: ${JSON.stringify(condition)}`);
    uncovered.delete(name);
  }
  const extra = [...uncovered].filter((name) => name !== 'policy' && name !== 'x-amz-signature');
  if (extra.length > 0) throw denied(`Extra input fields: ${extra.join(', ')}`);
  return size;
}

async function* withinRange(file: Readable, { least, most }: SizeRange): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of file) {
    size += chunk.length;
    if (size > most) throw new S3Error('EntityTooLarge', 'Your proposed upload exceeds the maximum allowed size');
    yield chunk;
  }
  if (size < least)
    throw new S3Error('EntityTooSmall', 'Your proposed upload is smaller than the minimum allowed size');
}
