/** Large numbers with their names. A null is a dash. */
export function Figures({
  of,
  across,
}: {
  of: Record<string, string | number | null>;
  across?: number;
}) {
  const figures = Object.entries(of);
  return (
    <dl class="figures" style={{ "--figures": across ?? figures.length }}>
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
