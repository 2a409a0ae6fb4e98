// A stranger's scene runs no code and contacts no other site until the visitor agrees.
import { signal } from "@preact/signals";
import pLimit from "p-limit";
import { type Consent, consentNeeded, fileReferences, type Scene } from "shaderyard";
import { effectTitles } from "./effect-titles.ts";
import { isRecord } from "./json.ts";

export type Answer = "allow" | "without" | "cancel";

export interface ConsentQuestion {
  origins: string[];
  /** The titles of the scene's own effects. */
  effects: string[];
  answer(answer: Answer): void;
}

export const consentQuestion = signal<ConsentQuestion | null>(null);

/** What the visitor has said of each origin, for one scene. */
export type OriginAnswers = Map<string, boolean>;

let answers: OriginAnswers = new Map();
/** Files load side by side, and the visitor hears one question at a time. */
const oneAtATime = pLimit(1);

function withoutRisks(scene: Scene, { origins, customEffects }: Consent): Scene {
  const text = JSON.stringify({ ...scene, customEffects: undefined }, (key, value: unknown) =>
    key === "effects" && isRecord(value)
      ? Object.fromEntries(Object.entries(value).filter(([id]) => !customEffects.includes(id)))
      : value,
  );
  const safe = JSON.parse(text) as Scene;
  for (const { owner, key, source } of fileReferences(safe)) {
    if (!origins.includes(URL.parse(source, location.origin)?.origin ?? "")) continue;
    if (key === "model") owner[key] = "box";
    else delete owner[key];
  }
  return safe;
}

async function ask(origins: string[], effects: string[] = []): Promise<Answer> {
  const answer = await new Promise<Answer>(
    (resolve) => (consentQuestion.value = { origins, effects, answer: resolve }),
  );
  consentQuestion.value = null;
  return answer;
}

/** The answers for a scene that the visitor has agreed to: the origins that it names are allowed. */
export async function answersFor(scene?: Scene): Promise<OriginAnswers> {
  const origins = (scene && (await consentNeeded(scene))?.origins) ?? [];
  return new Map(origins.map((origin) => [origin, true]));
}

/** Puts another scene's answers in force, and gives the previous ones. */
export function swapAnswers(next: OriginAnswers): OriginAnswers {
  const previous = answers;
  answers = next;
  return previous;
}

/** For an address that the user has typed. */
export function trustOrigin(origin: string): void {
  answers.set(origin, true);
}

/** A file that the user adds may ask again about an origin that was refused before. */
export function forgetRefusals(): void {
  for (const [origin, isAllowed] of answers) if (!isAllowed) answers.delete(origin);
}

/** For the view, which also meets origins that the document does not show: those of a model's side files. */
export function allowOrigin(origin: string): Promise<boolean> {
  const own = answers;
  return oneAtATime(async () => {
    // A scene that has been left asks nothing more.
    if (own === answers && !own.has(origin)) own.set(origin, (await ask([origin])) === "allow");
    return own.get(origin) ?? false;
  });
}

/** The scene, what is left of it without the parts that the visitor declined, or null. */
export async function screenScene(scene: Scene, signal: AbortSignal): Promise<Scene | null> {
  const consent = await consentNeeded(scene);
  if (!consent) return scene;
  const effects = await effectTitles(scene);
  const answer = await oneAtATime(() => (signal.aborted ? "cancel" : ask(consent.origins, effects)));
  return answer === "allow" ? scene : answer === "without" ? withoutRisks(scene, consent) : null;
}
