import { signal } from "@preact/signals";
import { inWords } from "./Failure";

const SHOWN_MS = 4000;

export const toast = signal<string | null>(null);
let timer: ReturnType<typeof setTimeout>;

export function showToast(news: string | Error): void {
  toast.value = typeof news === "string" ? news : inWords(news);
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = null;
  }, SHOWN_MS);
}
