import { expect, it } from 'vitest';
import { roundTrips } from '../../bench/speed/calls.ts';

it.each([
  ['no calls', [], 0],
  ['calls that overlap', ['0-5', '1-4', '2-6'], 1],
  ['calls that wait for each other', ['4-5', '0-2', '2-4'], 3],
  ['a chain beside one long call', ['0-9', '1-2', '3-4', '9-10'], 3],
])('counts the round trips of %s', (_, spans, expected) => {
  const calls = spans.map((span) => span.split('-').map(Number)).map(([started, ended]) => ({ started, ended }));
  expect(roundTrips(calls)).toBe(expected);
});
