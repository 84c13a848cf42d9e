// `npm run bench`: times every feature through each interface, and prints Markdown tables.
import { availableParallelism, cpus } from 'node:os';
import { Argument, program } from 'commander';
import { loadFile } from '../cli/files.ts';
import { type Group, type Row, tableOf } from './speed/group.ts';
import { anydoc } from './speed/groups/anydoc.ts';
import { commands } from './speed/groups/commands.ts';
import { conversations } from './speed/groups/conversations.ts';
import { libraries } from './speed/groups/libraries.ts';
import { mcp } from './speed/groups/mcp.ts';
import { ownPdf } from './speed/groups/own-pdf.ts';
import { reads, tool } from './speed/groups/reads.ts';
import { startUp } from './speed/groups/start-up.ts';
import { turns } from './speed/groups/turns.ts';
import { enrichment, uploads } from './speed/groups/uploads.ts';
import { Workspace } from './speed/workspace.ts';

const GROUPS = {
  uploads,
  anydoc: anydoc(),
  enrichment,
  reads,
  tool,
  turns,
  conversations,
  libraries,
  commands,
  mcp,
  'start-up': startUp,
};

const LEGEND = `Node ${process.versions.node} on ${availableParallelism()} cores (${cpus()[0]?.model}), with the local \
stand-ins for AWS. Times are medians of 3 to 15 runs, or one run where that takes over 2.5 s. MB is the peak of the \
largest process, on Linux; the server's includes the stand-ins. Calls are DynamoDB + S3 (and how many of them in \
sequence). At 10× every size in a row is ten times as large.`;

async function rowsOf(group: Group, workspace: Workspace, scale: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of group.rows({ workspace, scale })) rows.push(row);
  await workspace.stopPrograms();
  return rows;
}

async function run(
  names: (keyof typeof GROUPS)[],
  { pdf, office }: { pdf?: string; office?: string[] },
): Promise<void> {
  if (office) GROUPS.anydoc = anydoc(await Promise.all(office.map((path) => loadFile(path))));
  const groups = names.length > 0 ? names.map((name) => GROUPS[name]) : Object.values(GROUPS);
  if (pdf) groups.push(ownPdf(await loadFile(pdf)));
  const workspace = new Workspace();
  process.once('SIGINT', () => workspace.close().then(() => process.exit(130)));
  try {
    workspace.build();
    console.log(LEGEND);
    for (const group of groups) {
      const usual = await rowsOf(group, workspace, 1);
      const large = group.scales ? await rowsOf(group, workspace, 10) : [];
      console.log(`\n### ${group.title}\n\n${group.method}\n\n${tableOf(usual, large)}`);
    }
  } finally {
    await workspace.close();
  }
}

await program
  .name('npm run bench --')
  .addArgument(new Argument('[groups...]', 'by default, all').choices(Object.keys(GROUPS)))
  .option('--pdf <file>', 'also measure this document')
  .option('--office <files...>', 'the Word and Excel files for the group anydoc')
  .action(run)
  .parseAsync()
  .catch((error) => program.error(error.message));
