import { sumOf } from '../../shared/numbers.ts';
import { counted, formatCount } from '../format.ts';
import { Legend, seriesColor } from '../ui/legend.tsx';
import { type Block, GROUPS, groupOf } from './context-wording.ts';

/** The request's blocks in their order, each as wide as its tokens. */
export function ContextBar({ blocks }: { blocks: Block[] }) {
  const entries = GROUPS.flatMap((label, index) => {
    const tokens = sumOf(blocks, (block) => (groupOf(block) === label ? block.tokens : 0));
    return tokens > 0 ? { label, color: seriesColor(index), value: formatCount(tokens) } : [];
  });
  return (
    <>
      <div className="context-bar" role="img" aria-label={`The request's ${counted(blocks.length, 'block')}`}>
        {blocks.map((block, index) => (
          <span
            key={index}
            title={`${block.filename ?? groupOf(block)}: ${counted(block.tokens, 'token')}`}
            style={{ flexGrow: block.tokens, background: seriesColor(GROUPS.indexOf(groupOf(block))) }}
          />
        ))}
      </div>
      <Legend entries={entries} />
    </>
  );
}
