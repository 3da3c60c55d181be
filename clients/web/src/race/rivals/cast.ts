/** The house's five levels. The service names each rival; here is how they look and talk. */
export interface Character {
  level: number;
  kind: string;
  pace: string;
  beaten: string;
  ahead: string;
}

export const CAST: readonly [Character, ...Character[]] = [
  {
    level: 1,
    kind: "Tortoise",
    pace: "Takes about four minutes, and misses matches.",
    beaten: "Oh, is it over? I was only just warming up.",
    ahead: "Slow and steady. I did say.",
  },
  {
    level: 2,
    kind: "Camel",
    pace: "Plods through in about two and a half minutes, taking any match.",
    beaten: "Hmph. There was sand in my cards.",
    ahead: "One foot after the other. That’s all there is to it.",
  },
  {
    level: 3,
    kind: "Owl",
    pace: "Knows the old tips and ponders each choice. About a minute and a half.",
    beaten: "Curious. That isn’t in any of my books.",
    ahead: "Mind the card that rests on its partner.",
  },
  {
    level: 4,
    kind: "Cat",
    pace: "Follows the whole strategy guide, in bursts. A little over a minute.",
    beaten: "I let you. Obviously.",
    ahead: "And I stopped twice to wash.",
  },
  {
    level: 5,
    kind: "Falcon",
    pace: "Plans ahead, and needs about 45 seconds.",
    beaten: "Nobody flies like that. Again.",
    ahead: "From up here, I see every pair.",
  },
];

export const characterAt = (level: number): Character => CAST[level - 1] ?? CAST[0];
