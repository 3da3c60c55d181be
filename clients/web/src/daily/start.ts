import type { Passes } from "pyramid-solitaire-client";
import { games } from "../api/client";
import { savePreferences } from "../browser/preferences";

/** Starts or resumes today's attempt, and returns its path. */
export async function startDaily(passes: Passes): Promise<string> {
  const { id } = await games.create({ kind: "daily", passes });
  savePreferences({ passes });
  return `/game/${id}`;
}
