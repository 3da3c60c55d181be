import type { Passes } from "pyramid-solitaire-client";
import { PASS_MODES, PASS_NAMES } from "../game/passes";

type Rates = Record<Passes, { percent: number; margin: number }>;

/** Measured percentages by pass mode, each with its 95% margin. */
export function RateTable({ columns }: { columns: Record<string, Rates> }) {
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">Mode</th>
          {Object.keys(columns).map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {PASS_MODES.map((passes) => (
          <tr key={passes}>
            <th scope="row">{PASS_NAMES[passes]}</th>
            {Object.entries(columns).map(([name, rates]) => (
              <td key={name}>
                <b>{rates[passes].percent.toFixed(1)}%</b>{" "}
                <span class="muted">±{rates[passes].margin.toFixed(1)}</span>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
