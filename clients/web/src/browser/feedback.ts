/** Sound and vibration for moves. */
import { preferences } from "./preferences";

/** `notes` are frequencies in hertz, played in order. */
const EFFECTS = {
  draw: { notes: [196], vibrationMs: [] },
  removal: { notes: [440, 587], vibrationMs: [8] },
  refusal: { notes: [147], vibrationMs: [12, 40, 12] },
  win: { notes: [294, 440, 370, 587, 740], vibrationMs: [15, 60, 15, 60, 30] },
};
const VOLUME = 0.04;
const NOTE_S = 0.07;

let audio: AudioContext | undefined;

function playNotes(notes: number[]): void {
  audio ??= new AudioContext();
  void audio.resume();
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setTargetAtTime(VOLUME, start, 0.004).setTargetAtTime(0, start + 0.02, 0.035);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.3);
  }
}

/** Call this only from a user gesture: browsers block sound and vibration before the first. */
export function playFeedback(name: keyof typeof EFFECTS): void {
  const { notes, vibrationMs } = EFFECTS[name];
  if (preferences.peek().sound && "AudioContext" in window) playNotes(notes);
  if (preferences.peek().vibration && vibrationMs.length) navigator.vibrate?.(vibrationMs);
}
