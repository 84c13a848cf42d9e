import { useState } from 'react';
import { messageOf } from '../api/failure.ts';

/**
 * Runs what a button does, and keeps whether it is under way and why it failed. A press in the meantime does nothing,
 * so the button needs no `disabled`, which would drop the focus.
 */
export function useAction() {
  const [state, setState] = useState<{ isRunning: boolean; problem?: string }>({ isRunning: false });
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (state.isRunning) return;
    setState({ isRunning: true });
    const problem = await action().then(() => undefined, messageOf);
    setState({ isRunning: false, problem });
  }
  return { ...state, run };
}
