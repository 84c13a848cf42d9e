import type { Dashboard } from '../../shared/ledger/dashboards.ts';
import { CostNotice } from '../ui/offline.tsx';
import { ChartCard } from './chart-card.tsx';
import type { Period } from './evaluate.ts';

export function DashboardView({ dashboard, periods }: { dashboard: Dashboard; periods: Period[] }) {
  if (periods.every(({ records }) => records.length === 0)) {
    return (
      <p className="placeholder">Nothing happened in this time. Upload a file or ask a question, then look again.</p>
    );
  }
  return (
    <div className="dashboard">
      {dashboard.sections.map(({ question, charts }) => (
        <section key={question}>
          <h2>{question}</h2>
          <div className="cards">
            {charts.map((chart) => (
              <ChartCard key={chart.title} chart={chart} periods={periods} />
            ))}
          </div>
        </section>
      ))}
      <CostNotice />
    </div>
  );
}
