/** The inks of the card art. Whatever follows the suit is drawn in `currentColor`. */
export const INK = "#1b2148";
export const GOLD = "#eab236";
export const LAPIS = "#213a8f";
export const TEAL = "#2ba59b";
export const CARNELIAN = "#d9482f";
export const SKIN = "#cf8b55";
export const IVORY = "#fffaf0";
