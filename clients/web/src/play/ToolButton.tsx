import { Icon, type IconName } from "../ui/Icon";

interface Props {
  icon: IconName;
  name: string;
  /** The button stays focusable, so that undoing the last move does not lose the focus. */
  disabled?: boolean;
  shortcut?: string;
  onClick(): void;
}

export function ToolButton({ icon, name, disabled, shortcut, onClick }: Props) {
  return (
    <button
      type="button"
      class="tool"
      data-icon={icon}
      data-repeats={icon === "undo" || undefined}
      aria-disabled={disabled}
      aria-keyshortcuts={shortcut}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
      {name}
    </button>
  );
}
