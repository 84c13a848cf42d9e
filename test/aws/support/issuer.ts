import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createIssuer } from '../../../local/issuer.ts';

/** The local issuer, with its keys served over HTTPS as a real one's are. */
export async function startIssuer(folder: string) {
  const { settings, jwks, tokenFor } = createIssuer();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=issuer -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.writeHead(200, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(jwks)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const JWT_JWKS_URI = `https://127.0.0.1:${(server.address() as AddressInfo).port}/keys`;
  return { tokenFor, env: { ...settings, JWT_JWKS_URI, NODE_EXTRA_CA_CERTS: cert }, close: () => server.close() };
}
