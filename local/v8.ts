import { setFlagsFromString } from 'node:v8';

/** The stack shares its cores with the parser processes, so what V8 does in the background is taken from them. */
export function restrainV8(): void {
  // Passing buffers count against a small heap, all of which would be collected for every few megabytes of a file.
  setFlagsFromString('--heap-growing-percent=200');
  // The SDK's many layers take longer to compile into one another than that ever saves.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // Node 20 also optimises those layers long before that pays. Later versions lack this flag.
  if (process.versions.node.startsWith('20.')) {
    setFlagsFromString('--interrupt-budget=1000000');
    // That budget would also leave them to the interpreter for longer.
    setFlagsFromString('--always-sparkplug');
  }
}
