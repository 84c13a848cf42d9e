import { pdf } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { words } from '../../inputs/words.ts';
import { measureDogear } from '../command.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';

export const commands: Group = {
  title: 'The command line',
  method: "The whole process, on a PDF of 10 pages, with the offline model. Calls include the client's polls.",
  scales: true,
  async *rows({ workspace, scale }) {
    const file = workspace.save(pdf(10 * scale));
    const question = words(8, randomFrom('question'));
    let data = '';
    const run = (...args: string[]) => measureDogear(workspace, [...args, '--data', data]);
    const runAfresh = (...args: string[]) => {
      data = workspace.newFolder();
      return run(...args);
    };
    yield ['`dogear digest`, a new file', await repeat(() => runAfresh('digest', file))];
    yield ['`dogear read --query`, a known file', await repeat(() => run('read', file, '--query', question))];
    yield ['`dogear ask`, a new file', await repeat(() => runAfresh('ask', file, question))];
    yield ['`dogear ledger`', await repeat(() => run('ledger'))];
  },
};
