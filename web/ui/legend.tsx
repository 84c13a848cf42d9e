/** The theme has seven. */
export const seriesColor = (index: number) => `var(--series-${(index % 7) + 1})`;

export function Legend({ entries }: { entries: { label: string; color: string; value: string }[] }) {
  return (
    <ul className="legend">
      {entries.map(({ label, color, value }) => (
        <li key={label}>
          <i style={{ background: color }} /> {label} <strong>{value}</strong>
        </li>
      ))}
    </ul>
  );
}
