import { useEffect } from "preact/hooks";

const SITE = "Pyramid solitaire";

export function useTitle(title: string | null): void {
  useEffect(() => {
    document.title = title ? `${title} · ${SITE}` : SITE;
  }, [title]);
}
