import { Choice } from "../../ui/Choice";
import { CAST, characterAt } from "./cast";
import { Face } from "./Face";

export function LevelChoice({ level, onChange }: { level: number; onChange(level: number): void }) {
  const options = CAST.map(({ level, kind }) => ({
    value: String(level),
    name: kind,
    picture: <Face level={level} />,
  }));
  return (
    <div class="noted levels">
      <Choice
        legend="The computer’s level"
        options={options}
        value={String(level)}
        onChange={(value) => onChange(Number(value))}
      />
      <p class="soft">{characterAt(level).pace}</p>
    </div>
  );
}
