/** Large numbers with their labels. Null is shown as a dash. */
export function Figures({
  values,
  columns,
}: {
  values: Record<string, string | number | null>;
  columns?: number;
}) {
  const figures = Object.entries(values);
  return (
    <dl class="figures" style={{ "--figures": columns ?? figures.length }}>
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
