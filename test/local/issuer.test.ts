import { expect, it } from 'vitest';
import { issuerFor } from '../../local/issuer.ts';
import { parseSettings } from '../../shared/settings.ts';

const company = parseSettings({ JWT_ISSUER: 'https://login.example.com', JWT_AUDIENCE: 'chat' });

it("issues no token where the settings name a company's issuer", async () => {
  await expect(issuerFor(company).tokenFor('ada')).rejects.toMatchObject({ code: 'not_found' });
});

it("is still there for a command that runs in a shell with a deployment's settings", async () => {
  expect(await issuerFor(company, true).tokenFor('cli')).toMatch(/^ey/);
});

it('does not take over from an issuer that is only half set up', () => {
  expect(() => issuerFor({ ...company, JWT_ISSUER: undefined })).toThrow('JWT_ISSUER');
});
