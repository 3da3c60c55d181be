/** Sound and vibration for moves, and for a race's start. */
import { signal } from "@preact/signals";
import { preferences } from "./preferences";

interface Effect {
  /** Frequencies in hertz, played in order. */
  notes: number[];
  vibrationMs: number[];
  volume?: number;
  noteS?: number;
}

const EFFECTS = {
  draw: { notes: [196], vibrationMs: [] },
  removal: { notes: [440, 587], vibrationMs: [8] },
  refusal: { notes: [147], vibrationMs: [12, 40, 12] },
  win: { notes: [294, 440, 370, 587, 740], vibrationMs: [15, 60, 15, 60, 30] },
  // Louder and longer, for someone who is looking away.
  start: { notes: [587, 587, 587, 880], vibrationMs: [200, 100, 200], volume: 0.3, noteS: 0.2 },
} satisfies Record<string, Effect>;

let audio: AudioContext | undefined;

/** Browsers block sound and vibration until the first tap or key press. */
export const hasInteracted = signal(false);

function runningAudio(): AudioContext | undefined {
  if (!(preferences.peek().sound && "AudioContext" in window)) return;
  audio ??= new AudioContext();
  void audio.resume();
  return audio;
}

/** Safari plays a sound that no tap caused only if the audio was started during an earlier one. */
export function unlockAudioOnInteraction(): void {
  const unlock = () => {
    if (navigator.userActivation?.hasBeenActive === false) return; // Escape does not count.
    hasInteracted.value = true;
    runningAudio();
  };
  for (const type of ["click", "keydown"]) addEventListener(type, unlock, { capture: true });
}

function playNotes({ notes, volume = 0.04, noteS = 0.07 }: Effect): void {
  const audio = runningAudio();
  if (!audio) return;
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * noteS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setTargetAtTime(volume, start, 0.004).setTargetAtTime(0, start + noteS - 0.05, 0.035);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + noteS + 0.25);
  }
}

/** Call this only during or after a user gesture. A hidden tab sounds, but cannot vibrate. */
export function playFeedback(name: keyof typeof EFFECTS): void {
  const { vibrationMs } = EFFECTS[name];
  playNotes(EFFECTS[name]);
  if (preferences.peek().vibration && vibrationMs.length) navigator.vibrate?.(vibrationMs);
}
