/** A computer level's description and quotes. The rival's name comes from the service. */
export interface Character {
  level: number;
  kind: string;
  pace: string;
  quoteWhenBeaten: string;
  quoteWhenAhead: string;
}

export const CHARACTERS: readonly [Character, ...Character[]] = [
  {
    level: 1,
    kind: "Tortoise",
    pace: "Takes about four minutes, and misses matches.",
    quoteWhenBeaten: "Oh, is it over? I was only just warming up.",
    quoteWhenAhead: "Slow and steady. I did say.",
  },
  {
    level: 2,
    kind: "Camel",
    pace: "Plods through in about two and a half minutes, taking any match.",
    quoteWhenBeaten: "Hmph. There was sand in my cards.",
    quoteWhenAhead: "One foot after the other. That’s all there is to it.",
  },
  {
    level: 3,
    kind: "Owl",
    pace: "Knows the old tips and ponders each choice. About a minute and a half.",
    quoteWhenBeaten: "Curious. That isn’t in any of my books.",
    quoteWhenAhead: "Mind the card that rests on its partner.",
  },
  {
    level: 4,
    kind: "Cat",
    pace: "Follows the whole strategy guide, in bursts. A little over a minute.",
    quoteWhenBeaten: "I let you. Obviously.",
    quoteWhenAhead: "And I stopped twice to wash.",
  },
  {
    level: 5,
    kind: "Falcon",
    pace: "Plans ahead, and needs about 45 seconds.",
    quoteWhenBeaten: "Nobody flies like that. Again.",
    quoteWhenAhead: "From up here, I see every pair.",
  },
];

export const characterAt = (level: number): Character => CHARACTERS[level - 1] ?? CHARACTERS[0];
