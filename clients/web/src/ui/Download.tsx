import type { ComponentChildren } from "preact";
import { ActionButton } from "./ActionButton";
import { Icon } from "./Icon";

export function save(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
}

interface Props {
  name: string;
  file(): Promise<Blob>;
  children?: ComponentChildren;
}

/** Saves a table for a spreadsheet. A plain link could not carry the token. */
export function Download({ name, file, children = "Download CSV" }: Props) {
  return (
    <ActionButton
      look="small download"
      does={async () => save(await file(), `pyramid-${name}.csv`)}
    >
      <Icon name="download" />
      {children}
    </ActionButton>
  );
}
