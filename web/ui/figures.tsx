/** Large numbers side by side, by their labels. */
export function Figures({ values }: { values: Record<string, string> }) {
  return (
    <dl className="figures">
      {Object.entries(values).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
