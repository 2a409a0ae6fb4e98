// A stranger's scene runs no code and contacts no other site until the visitor agrees.
import { signal } from "@preact/signals";
import { type Consent, consentNeeded, type Scene } from "shaderyard";
import { isRecord } from "./json.ts";
import { view } from "./store.ts";

export type Answer = "allow" | "without" | "cancel";

export const consentQuestion = signal<{ consent: Consent; answer: (answer: Answer) => void } | null>(null);

function withoutRisks(scene: Scene, { origins, customEffects }: Consent): Scene {
  const isOutside = (value: unknown): boolean =>
    typeof value === "string" && origins.includes(URL.parse(value, location.origin)?.origin ?? "");
  const text = JSON.stringify({ ...scene, customEffects: undefined }, (key, value: unknown) => {
    if (key === "effects" && isRecord(value)) {
      return Object.fromEntries(Object.entries(value).filter(([id]) => !customEffects.includes(id)));
    }
    if (key === "label" || !isOutside(value)) return value;
    return key === "model" ? "box" : undefined;
  });
  return JSON.parse(text) as Scene;
}

/** The origins that the open scene may fetch from. */
let allowedOrigins = new Set<string>();
/** Files load side by side, and the visitor hears one question at a time. */
let questions = Promise.resolve(false);

function ask(consent: Consent): Promise<Answer> {
  return new Promise((resolve) => {
    consentQuestion.value = {
      consent,
      answer(given) {
        consentQuestion.value = null;
        resolve(given);
      },
    };
  });
}

/** Allows the origins that a scene names, which the visitor has seen and agreed to. */
export async function allowOriginsOf(scene: Scene): Promise<void> {
  allowedOrigins = new Set((await consentNeeded(scene))?.origins);
}

/** For the view, which also meets origins that the document does not show: those of a model's side files. */
export function allowOrigin(origin: string): Promise<boolean> {
  return (questions = questions.then(async () => {
    // What the document names, the visitor has agreed to or has typed.
    const isKnown =
      allowedOrigins.has(origin) || (await consentNeeded(view.value?.scene ?? {}))?.origins.includes(origin);
    const isAllowed = isKnown || (await ask({ origins: [origin], customEffects: [] })) === "allow";
    if (isAllowed) allowedOrigins.add(origin);
    return isAllowed;
  }));
}

/** The scene, what is left of it without the parts that the visitor declined, or null. */
export async function screenScene(scene: Scene): Promise<Scene | null> {
  const consent = await consentNeeded(scene);
  if (!consent) return scene;
  const answer = await ask(consent);
  return answer === "allow" ? scene : answer === "without" ? withoutRisks(scene, consent) : null;
}
