import { useRoute } from "preact-iso";
import type { Passes } from "pyramid-solitaire-client";
import { parsePasses } from "../game/passes";
import { preferences } from "./preferences";

/** The pass mode in the page's address, or else the one last played. */
export const usePassMode = (): Passes =>
  parsePasses(useRoute().query.passes) ?? preferences.value.passes;
