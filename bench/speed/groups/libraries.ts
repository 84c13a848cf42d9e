import { range } from '../../../shared/numbers.ts';
import { pdf } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { words } from '../../inputs/words.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';
import { restart, startServer } from '../server.ts';
import { beforeTheModel, betweenModelCalls, takeTurn } from '../turn.ts';

export const libraries: Group = {
  title: 'Libraries',
  method: 'A library of 20 PDFs of 100 pages each. At 10× it is at both its limits. Search goes by words alone.',
  scales: true,
  async *rows({ workspace, scale }) {
    const builder = await startServer(workspace);
    const { id } = await builder.client.createLibrary({ name: 'Reports' });
    const { bytes } = pdf(100);
    for (const number of range(1, 20 * scale)) await builder.client.library(id).upload(`report ${number}.pdf`, bytes);

    const server = await restart(workspace, builder);
    const random = randomFrom('libraries');
    const ask = (text: string) => takeTurn(server.client.conversation(), text, { libraries: [id] });
    const excerpts = () => server.measure(() => ask(`${words(6, random)}?`), beforeTheModel);
    yield ['With excerpts, before the model, in a new process', await excerpts()];
    yield ['The same, in a warm process', await repeat(excerpts)];
    const search = () => ask(`Read ${JSON.stringify({ query: words(3, random) })}`);
    yield [
      'A query of all its files, between model calls',
      await repeat(() => server.measure(search, betweenModelCalls)),
    ];
    yield ['Listing its files', await repeat(() => server.measure(() => server.client.library(id).listUploads()))];
    yield ['Deleting it', await server.measure(() => server.client.library(id).delete())];
  },
};
