import './context.css';
import useSWR from 'swr';
import { useScope } from '../chat/scope.ts';
import { formatCount, formatSaving, formatUsd } from '../format.ts';
import { Figures } from '../ui/figures.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { CostNotice } from '../ui/offline.tsx';
import { ContextBar } from './context-bar.tsx';
import { ContextFiles } from './context-files.tsx';
import { describeCache } from './context-wording.ts';
import { PanelBody } from './panel-body.tsx';

/** The cache goes cold by itself, and the next request changes with it. */
const REFRESH_MS = 15_000;

export function ContextView({ revision }: { revision?: string }) {
  const { api } = useScope().session;
  const request = useSWR(['context', revision], () => Promise.all([api.context(), api.ledger()]), {
    refreshInterval: REFRESH_MS,
    dedupingInterval: 0,
    keepPreviousData: true,
  });
  return (
    <Loaded request={request}>
      {([{ tokens, resendTokens, blocks, cache, compacts }, { totals }]) => (
        <PanelBody>
          <section>
            <h3>The next request</h3>
            <Figures
              values={{
                Tokens: formatCount(tokens),
                'If files were resent': formatCount(resendTokens),
                Saved: formatSaving(tokens, resendTokens),
              }}
            />
            <ContextBar blocks={blocks} />
            <p className="muted">
              {describeCache(cache)} {compacts && 'The next turn will replace the oldest messages with a summary.'}
            </p>
          </section>
          <ContextFiles blocks={blocks} />
          <section>
            <h3>This conversation so far</h3>
            <Figures
              values={{
                Cost: formatUsd(totals.costUsd),
                'If files were resent': formatUsd(totals.resendCostUsd),
                Saved: formatSaving(totals.costUsd, totals.resendCostUsd),
              }}
            />
            {totals.costUsd > totals.resendCostUsd && (
              <p className="muted">
                So far, reads and abstracts have cost more than resending would have. A saving comes with larger files
                and more turns.
              </p>
            )}
            <CostNotice />
          </section>
        </PanelBody>
      )}
    </Loaded>
  );
}
