import type { ComponentChildren } from "preact";
import { ActionButton } from "./ActionButton";
import { Icon } from "./Icon";

export function saveFile(file: Blob, name: string): void {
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

/** A button that downloads a CSV file. A plain link could not send the token. */
export function Download({ name, file, children = "Download CSV" }: Props) {
  return (
    <ActionButton
      variant="small download"
      onClick={async () => saveFile(await file(), `pyramid-${name}.csv`)}
    >
      <Icon name="download" />
      {children}
    </ActionButton>
  );
}
