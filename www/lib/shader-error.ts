// Words a compiler's complaint about a custom effect for its author.
import type { CompileFailure } from "./core-types.ts";
import { ShaderyardError } from "./error.ts";

export function toShaderError(id: string, { messages, reason, effectLines }: CompileFailure): ShaderyardError {
  const text = messages[0]?.text ?? `The GPU cannot run this effect. ${reason.split("\n")[0]}`;
  // Firefox gives the function's line, and underlines the fault in an excerpt of the composed shader.
  const underlined = Array.from(text.matchAll(/^ *(\d+) │.*\n *│[│ ]*\^/gm), ([, line]) => Number(line)).reverse();
  // In Chrome, a fault inside a helper is followed by notes that lead back to the author's function.
  const noted = messages.map(({ line }) => line ?? 0);
  const line = [...underlined, ...noted].find((number) => number > 0 && number <= effectLines);
  const prose = text
    .replaceAll(/^[ \d]*[┌│·].*|^Shader '' /gm, "")
    .replaceAll(/\s*\n[\s=]*/g, " ")
    .trim();
  // The author wrote the names without the prefix that composition gave them.
  return new ShaderyardError("shader", prose.replaceAll(/\b(apply_)?e1_+/g, ""), `customEffects.${id}`, line);
}
