// The iframe page: embed.html?alt=TEXT&paused#scene=…  A link is a stranger's, so the visitor is asked first.
import { consentNeeded, decodeLink } from "shaderyard";
import "shaderyard/element";
import { thumbnailOf } from "../thumbnails/index.ts";
import { effectTitles } from "../state/effect-titles.ts";

const yard = document.querySelector("shader-yard")!;
const dialog = document.querySelector<HTMLElement>("#consent")!;
const allowed = new Set<string>();
let lastQuestion: Promise<unknown> = Promise.resolve();

/** Resolves once the visitor has agreed. Questions wait their turn. */
function ask(origins: string[], effects: string[] = []): Promise<unknown> {
  return (lastQuestion = lastQuestion.then(async () => {
    const reasons = origins
      .filter((origin) => !allowed.has(origin))
      .map((origin) => `It downloads files from ${origin}, which will see your address.`);
    if (effects.length > 0) reasons.push(`It runs its own shader code on your GPU: ${effects.join(", ")}.`);
    if (reasons.length === 0) return;
    const items = reasons.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    dialog.querySelector("ul")!.replaceChildren(...items);
    dialog.hidden = false;
    await new Promise((resolve) => (dialog.querySelector("button")!.onclick = resolve));
    dialog.hidden = true;
    for (const origin of origins) allowed.add(origin);
  }));
}

async function show(link: string): Promise<void> {
  // The element says what is wrong with a link that does not decode.
  const scene = await decodeLink(link).catch(() => ({}));
  const consent = await consentNeeded(scene);
  if (consent) await ask(consent.origins, await effectTitles(scene));
  // A model may name side files on yet another origin.
  yard.options = { allowOrigin: (origin) => ask([origin]).then(() => true) };
  yard.link = link;
}

const query = new URLSearchParams(location.search);
yard.alt = query.get("alt");
yard.poster = thumbnailOf(new URLSearchParams(location.hash.slice(1)).get("preset") ?? "") ?? null;
yard.paused = query.has("paused");
document.querySelector<HTMLAnchorElement>("#open")!.href = `./${location.hash}`;
addEventListener("hashchange", () => location.reload());
void show(location.href);
