import { range } from '../../../shared/numbers.ts';
import { report } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { sentences, words } from '../../inputs/words.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';
import { restart, startServer } from '../server.ts';
import { beforeTheModel, betweenModelCalls, takeTurn } from '../turn.ts';

const SETTINGS = { EMBEDDING_MODEL_ID: 'cohere.embed-v4:0' };

export const libraries: Group = {
  title: 'Libraries',
  method:
    "A library of 20 different files of 100 pages each, whose words follow Zipf's law. At 10× it is at both its limits. Search goes by words and meaning.",
  scales: true,
  async *rows({ workspace, scale }) {
    const builder = await startServer(workspace, { settings: SETTINGS });
    const { id } = await builder.client.createLibrary({ name: 'Reports' });
    for (const name of range(1, 20 * scale).map((number) => `report ${number}.md`)) {
      await builder.client.library(id).upload(name, report(name, 100).bytes);
    }
    await builder.order('enrich');

    const server = await restart(workspace, builder);
    const random = randomFrom('libraries');
    const ask = (text: string) => takeTurn(server.client.conversation(), text, { libraries: [id] });
    const excerpts = (message: () => string) => server.measure(() => ask(message()), beforeTheModel);
    const question = () => `${sentences(2, random).join(' ')} ${words(6, random)}?`;
    const paragraph = () => sentences(20, random).join(' ');
    yield ['A question of 30 words, before the model, in a new process', await excerpts(question)];
    yield ['The same, in a warm process', await repeat(() => excerpts(question))];
    yield ['A pasted paragraph of 240 words', await repeat(() => excerpts(paragraph))];
    const search = () => ask(`Read ${JSON.stringify({ query: words(3, random) })}`);
    yield [
      'A query of all its files, between model calls',
      await repeat(() => server.measure(search, betweenModelCalls)),
    ];
    yield ['Listing its files', await repeat(() => server.measure(() => server.client.library(id).listUploads()))];
    yield ['Deleting it', await server.measure(() => server.client.library(id).delete())];
  },
};
