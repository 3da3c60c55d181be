/** Short, quiet tones and buzzes for what happens on the table. */
import { preferences } from "./preferences";

/** Pitches in hertz, played in turn, and milliseconds of vibration. */
const CUES = {
  draw: { notes: [196], buzz: [] },
  removal: { notes: [440, 587], buzz: [8] },
  refusal: { notes: [147], buzz: [12, 40, 12] },
  win: { notes: [294, 440, 370, 587, 740], buzz: [15, 60, 15, 60, 30] },
};
const LOUDNESS = 0.04;
const NOTE_S = 0.07;

let audio: AudioContext | undefined;

function sound(notes: number[]): void {
  audio ??= new AudioContext();
  void audio.resume();
  for (const [at, frequency] of notes.entries()) {
    const start = audio.currentTime + at * NOTE_S;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setTargetAtTime(LOUDNESS, start, 0.004).setTargetAtTime(0, start + 0.02, 0.035);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.3);
  }
}

/** Only in answer to the player's own touch: a browser allows neither before that. */
export function cue(name: keyof typeof CUES): void {
  const { notes, buzz } = CUES[name];
  if (preferences.peek().sound && "AudioContext" in window) sound(notes);
  if (preferences.peek().vibration && buzz.length) navigator.vibrate?.(buzz);
}
