const BROWSERS = {
  Edg: "Edge",
  "Firefox|FxiOS": "Firefox",
  "Chrom|CriOS": "Chrome",
  Safari: "Safari",
};
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/** "Safari on iPhone": the label of this device's key, in the list of them all. */
export function deviceName(): string {
  const { userAgent } = navigator;
  const browser = Object.entries(BROWSERS).find(([mark]) => userAgent.match(mark))?.[1];
  const system = SYSTEMS.find((name) => userAgent.includes(name));
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}
