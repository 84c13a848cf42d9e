import cliProgress from 'cli-progress';
import type { Upload } from '../client/index.ts';
import { oneLine } from './terminal.ts';

type State = Pick<Upload, 'status' | 'pagesAwaitingOcr'>;

/** Work that is over sooner needs no bar. */
const QUIET_MS = 700;

/** Parsing fills the first third of the bar, and OCR, the only step that can be counted, most of the rest. */
function stageOf({ status, pagesAwaitingOcr = 0 }: State, scanned: number): [share: number, stage: string] {
  if (status !== 'ready') return [status === 'pending' ? 0.1 : 0.2, 'reading'];
  if (pagesAwaitingOcr === 0) return [0.9, 'writing the abstract'];
  const done = scanned - pagesAwaitingOcr;
  return [0.3 + (0.6 * done) / scanned, `OCR, ${done} of ${scanned} pages`];
}

/** A bar on standard error, which draws nothing unless that is a terminal. */
const newBar = (label: string) =>
  new cliProgress.SingleBar(
    { format: `{bar} ${label} ({duration_formatted})`, barsize: 24, clearOnComplete: true, linewrap: true },
    cliProgress.Presets.shades_classic,
  );

export function startCount(files: number): { step(): void; stop(): void } {
  const bar = newBar('{value} of {total} files');
  bar.start(files, 0);
  return { step: () => bar.increment(), stop: () => bar.stop() };
}

export function startProgress(name: string): { update(upload: State): void; stop(): void } {
  const bar = newBar('{name}: {stage}');
  const timer = setTimeout(() => bar.start(1, 0, { name: oneLine(name), stage: 'reading' }), QUIET_MS);
  let scanned = 0;
  return {
    update(upload) {
      scanned = Math.max(scanned, upload.pagesAwaitingOcr ?? 0);
      const [share, stage] = stageOf(upload, scanned);
      bar.update(share, { stage });
    },
    stop() {
      clearTimeout(timer);
      bar.stop();
    },
  };
}
