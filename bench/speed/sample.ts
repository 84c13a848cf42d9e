import { median } from '../figures.ts';
import { type Call, clock, roundTrips, type Span } from './calls.ts';

export interface Sample {
  ms: number;
  /** Of the largest process. 0 where the system does not tell. */
  peakBytes: number;
  dynamoCalls: number;
  s3Calls: number;
  callsInSequence: number;
  /** What another program takes for the same job. */
  peerMs?: number;
}

const MOST_RUNS = 15;
const FEWEST_RUNS = 3;
const ENOUGH_MS = 400;
/** A run as long as this varies little, and repeating it would take most of the benchmark's time. */
const SLOW_MS = 2500;

export function sampleOf({ started, ended }: Span, calls: readonly Call[], peakBytes: number): Sample {
  const within = calls.filter((call) => call.started >= started && call.started < ended);
  const to = (service: string) => within.filter((call) => call.service === service);
  return {
    ms: ended - started,
    peakBytes,
    dynamoCalls: to('dynamodb').length,
    s3Calls: to('s3').length,
    callsInSequence: roundTrips([...to('dynamodb'), ...to('s3')]),
  };
}

/** Runs the work as often as its length calls for. */
export async function repeat(run: () => Promise<Sample>): Promise<Sample> {
  const started = clock();
  const samples = [await run()];
  const wantsMore = () => samples.length < FEWEST_RUNS || (samples.length < MOST_RUNS && clock() - started < ENOUGH_MS);
  if (clock() - started < SLOW_MS) while (wantsMore()) samples.push(await run());
  return mediansOf(samples);
}

/** The medians of several runs, and the highest peak of memory. */
export function mediansOf(samples: readonly Sample[]): Sample {
  const all = (key: Exclude<keyof Sample, 'peerMs'>) => samples.map((sample) => sample[key]);
  return {
    ms: median(all('ms')),
    peakBytes: Math.max(...all('peakBytes')),
    dynamoCalls: median(all('dynamoCalls')),
    s3Calls: median(all('s3Calls')),
    callsInSequence: median(all('callsInSequence')),
  };
}
