export const count = (value: number): string => value.toLocaleString('en');
export const usd = (value = 0): string => `$${value.toFixed(4)}`;

/** Pads each cell on the left, to the width of its column. */
export function alignRight(rows: readonly (readonly string[])[]): string[][] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column] ?? 0)));
}
