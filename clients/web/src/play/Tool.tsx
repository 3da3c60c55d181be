import { Icon, type IconName } from "../ui/Icon";

interface Props {
  icon: IconName;
  name: string;
  /** It stays focusable, so that undoing the last move does not drop the focus. */
  off?: boolean;
  shortcut?: string;
  onClick(): void;
}

export function Tool({ icon, name, off, shortcut, onClick }: Props) {
  return (
    <button
      type="button"
      class="tool"
      data-icon={icon}
      aria-disabled={off}
      aria-keyshortcuts={shortcut}
      onClick={() => off || onClick()}
    >
      <Icon name={icon} />
      {name}
    </button>
  );
}
