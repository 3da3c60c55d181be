/** The colours of the card art. Parts that take the suit's colour use `currentColor`. */
export const INK = "#1b2148";
export const GOLD = "#eab236";
export const BLUE = "#213a8f";
export const TEAL = "#2ba59b";
export const RED = "#d9482f";
export const SKIN = "#cf8b55";
export const IVORY = "#fffaf0";
