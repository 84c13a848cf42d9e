import { figure, markdownTable, times } from '../figures.ts';
import type { Sample } from './sample.ts';
import type { Workspace } from './workspace.ts';

export type Row = [label: string, sample: Sample];

export interface Setting {
  workspace: Workspace;
  /** 1 for the usual size, or 10. */
  scale: number;
}

/** One table of the output. */
export interface Group {
  title: string;
  /** What is timed, and the usual size. */
  method: string;
  /** Whether it runs a second time, at ten times the size. */
  scales: boolean;
  rows(setting: Setting): AsyncIterable<Row>;
}

const time = ({ ms }: Sample) => figure(ms, ms < 100 ? 1 : 0);
const memory = ({ peakBytes }: Sample) => (peakBytes ? figure(peakBytes / 1e6) : '–');
const calls = ({ dynamoCalls, s3Calls, callsInSequence }: Sample) => `${dynamoCalls} + ${s3Calls} (${callsInSequence})`;
const peer = ({ ms, peerMs }: Sample) => (peerMs ? [figure(peerMs), `${figure(peerMs / ms, 2)}×`] : []);

export function tableOf(usual: readonly Row[], large: readonly Row[]): string {
  if (large.length === 0) {
    const rows = usual.map(([label, sample]) => [label, time(sample), memory(sample), calls(sample), ...peer(sample)]);
    const peerHeadings = usual.some(([, { peerMs }]) => peerMs) ? ["the peer's ms", "Dogear's speed"] : [];
    return markdownTable(['', 'ms', 'MB', 'calls', ...peerHeadings], rows);
  }
  const rows = usual.map(([label, sample], index) => {
    const [, tenfold = sample] = large[index] ?? [];
    const both = (show: typeof time) => [show(sample), show(tenfold)];
    return [label, ...both(time), times(tenfold.ms / sample.ms), ...both(memory), ...both(calls)];
  });
  return markdownTable(['', 'ms', 'ms at 10×', 'ratio', 'MB', 'MB at 10×', 'calls', 'calls at 10×'], rows);
}
