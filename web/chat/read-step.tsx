import { BookOpen, Search } from 'lucide-react';
import { Spinner } from '../ui/loaded.tsx';
import { describeRead } from './describe-read.ts';
import type { ReadOutput } from './message.ts';
import { useScope } from './scope.ts';

export function ReadStep({ input, output }: { input: unknown; output?: ReadOutput }) {
  const { uploads } = useScope();
  const Icon = output?.mode === 'query' || output?.mode === 'pattern' ? Search : BookOpen;
  return (
    <p className="step">
      {output ? <Icon /> : <Spinner />}
      <span className="truncated">{describeRead(input, output, uploads)}</span>
    </p>
  );
}
