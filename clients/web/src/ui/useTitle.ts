import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";

const SITE = "Pyramid solitaire";

const page = signal<string | null>();
const alarms = signal<{ text: string }[]>([]);

// The server's title, which names a shared race or deal, stands until a page has its own.
effect(() => {
  const alarm = alarms.value.at(-1);
  const title = alarm ? `● ${alarm.text}` : page.value;
  if (title !== undefined) document.title = title ? `${title} · ${SITE}` : SITE;
});

export function useTitle(title: string | null): void {
  useEffect(() => {
    page.value = title;
  }, [title]);
}

/** Takes over the tab's title, for someone who is looking at another tab. */
export function useAlarm(text: string | null): void {
  useEffect(() => {
    if (!text) return;
    const alarm = { text };
    alarms.value = [...alarms.peek(), alarm];
    return () => {
      alarms.value = alarms.peek().filter((other) => other !== alarm);
    };
  }, [text]);
}
