// Each command loads its own code, so that --help and a mistyped argument answer at once.
import { Command, CommanderError, Option } from 'commander';
import { confineSdk } from '../local/sdk.ts';
import { CommandError, EXIT_HELP, outcomeOf } from './failure.ts';
import {
  appOption,
  dataOption,
  dollars,
  encodingOption,
  jsonOption,
  jsonValue,
  modelOption,
  pageList,
  urlOption,
  wholeNumber,
} from './options.ts';
import { printJson, remark } from './terminal.ts';

function createProgram(): Command {
  const program = new Command('dogear')
    .description('Ask questions of documents, and get answers that cite their pages.')
    .addHelpText('after', EXIT_HELP)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const command = (name: string, description: string) =>
    program.command(name).description(description).addOption(dataOption());

  command('serve', 'run the API and the chat page on this machine')
    .option('--port <number>', '0 picks a free one', wholeNumber(65_535), 8787)
    .addOption(modelOption())
    .addOption(appOption())
    .action(async (flags) => (await import('./serve.ts')).serve(flags));

  command('ask', 'answer a question about files, citing their pages')
    .usage('[options] <file...> <question>')
    .argument('<files and question...>')
    .option('--conversation <id>', 'start or continue this conversation; its files need not be named again')
    .option('--library <name>', 'also ask this library; may be repeated', (name, all: string[] = []) => [...all, name])
    .addOption(urlOption())
    .addOption(modelOption())
    .addOption(encodingOption())
    .addOption(jsonOption())
    .action(async (words, flags) => (await import('./ask.ts')).ask(words, flags));

  command('digest', 'print the digest that stands for a file in the prompt')
    .argument('<file>')
    .addOption(modelOption())
    .addOption(encodingOption())
    .addOption(jsonOption())
    .action(async (path, flags) => (await import('./digest.ts')).digest(path, flags));

  command('read', "run document_read on a file; with no option, print the file's outline")
    .argument('<file>')
    .option('--query <words>', 'rank the pages by these words')
    .option('--pattern <regex>', 'count and show the matches, ignoring case')
    .option('--pages, --page-range <range>', 'read these pages, such as 7 or 2,7-9', pageList)
    .option('--page-label <label>', 'read the page on which this number is printed')
    .option('--max-pages <number>', 'pages in one result: 8 by default, 20 at most', wholeNumber())
    .addOption(new Option('--as <form>', 'the form of the pages').choices(['auto', 'text', 'image', 'pdf']))
    .option('--compare-with <file>', 'show what differs from this file')
    .option('--sql <query>', "run one SELECT, in which the file's only table is data")
    .option('--table <json>', 'total the rows of a sheet or CSV', jsonValue)
    .option('--offset <number>', 'continue a result that was cut', wholeNumber())
    .option('--out <dir>', 'save pictures and PDF slices here')
    .addOption(encodingOption())
    .addOption(jsonOption())
    .action(async (path, flags) => (await import('./read.ts')).read(path, flags));

  program
    .command('mcp')
    .description('serve document_read over files and folders to an MCP client, on standard input and output')
    .argument('<path...>')
    .option('--data <dir>', 'where parsed files are kept (default: ~/.cache/dogear)')
    .addOption(encodingOption())
    .action(async (paths, flags) => (await import('./mcp.ts')).mcp(paths, flags));

  command('ledger', "print a conversation's tokens, cost and events, turn by turn")
    .argument('[conversation]', 'by default, that of the latest question')
    .addOption(jsonOption())
    .action(async (id, flags) => (await import('./ledger.ts')).ledger(id, flags));

  program
    .command('eval')
    .description('ask a list of questions with Dogear and with documents resent whole, and compare the answers')
    .argument('<questions.jsonl>', 'a JSON object on each line: file, question and, where known, answer and pages')
    .option('--out <dir>', 'where the answers and the report are kept', 'dogear-eval')
    .option('--turns <number>', 'the most questions in one conversation', wholeNumber(50, 1), 8)
    .option('--budget <usd>', 'stop once this much is spent, earlier runs included (default: USER_DAILY_USD)', dollars)
    .addOption(modelOption())
    .addOption(appOption())
    .addOption(encodingOption())
    .addOption(jsonOption())
    .action(async (path, flags) => (await import('./eval/index.ts')).evaluate(path, flags));

  program
    .command('doctor')
    .description(
      'check that this AWS account can call the models or, given an address, that the deployment there works',
    )
    .argument('[address]', "the stack's PageUrl or ApiUrl; DOGEAR_TOKEN must hold a user's token")
    .addOption(appOption())
    .action(async (address, flags) => (await import('./doctor/index.ts')).doctor(address, flags));

  addLibraryCommands(program.command('library').description('keep files for many conversations and users'));
  addAdminCommands(program.command('admin').description("see users' spend, and export or delete a user's data"));
  return program;
}

function addLibraryCommands(library: Command): void {
  const load = () => import('./library.ts');
  const command = (usage: string, description: string) =>
    library
      .command(usage)
      .description(description)
      .addOption(dataOption())
      .addOption(urlOption())
      .addOption(jsonOption());

  command('add <library> <path...>', 'add files and folders to a library, which is made if need be')
    .option('--readers <groups>', 'who may read it: groups separated by commas, or * for everyone', (list) =>
      list.split(/\s*,\s*/).filter(Boolean),
    )
    .option('--replace', 'delete the earlier version of a file that has changed')
    .addOption(modelOption())
    .addOption(encodingOption())
    .action(async (name, paths, flags) => (await load()).add(name, paths, flags));
  command('list [library]', 'list the libraries, or the files of one').action(async (name, flags) =>
    (await load()).list(name, flags),
  );
  command('delete <library> [file...]', 'delete files of a library')
    .option('--all', 'delete the library itself')
    .action(async (name, files, flags) => (await load()).remove(name, files, flags));
}

function addAdminCommands(admin: Command): void {
  const load = () => import('./admin.ts');
  const command = (usage: string, description: string) =>
    admin
      .command(usage)
      .description(description)
      .option('--table <name>', "a deployment's table, reached with your AWS credentials")
      .option('--bucket <name>', 'its bucket; without these two, the data folder is used')
      .addOption(dataOption())
      .addOption(jsonOption());

  command('spend [user...]', "print every user's model spend and uploads; users that you do not name appear as hashes")
    .option('--days <number>', 'how many UTC days, today included', wholeNumber(62), 30)
    .action(async (users, flags) => (await load()).spend(users, flags));
  command('export <user>', 'save all that a user has as zip files')
    .option('--out <dir>', 'where to save them', '.')
    .action(async (user, flags) => (await load()).exportUser(user, flags));
  command('delete <user>', 'delete all that a user has')
    .option('--yes', 'really do it; without this, only say what would go')
    .action(async (user, flags) => (await load()).removeUser(user, flags));
}

/** Runs one command, and gives its exit code. */
export async function main(args: string[]): Promise<number> {
  confineSdk();
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const { exitCode, ...failure } = outcomeOf(error instanceof CommanderError ? usageErrorOf(error) : error);
    if (args.includes('--json')) printJson({ error: failure });
    remark(`dogear: ${failure.message}`);
    return exitCode;
  }
}

function usageErrorOf({ code, message }: CommanderError): CommandError {
  return new CommandError('usage', code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, ''));
}
