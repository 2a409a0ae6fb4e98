// Asks the browser whether a custom effect compiles, without troubling the scene.
import { ShaderyardError } from "./error.ts";
import { type Connection, guarded } from "./runtime.ts";

/** A whole shader that starts with the effect's own `lines`. */
export interface Trial {
  id: string;
  ticket: number;
  lines: number;
  images: number;
  code: string;
}

export async function compile({ gpu, device, format }: Connection, { id, lines, images, code }: Trial): Promise<void> {
  device.pushErrorScope("validation");
  // The trial's material has no images. A stand-in that takes a derivative is refused wherever a real sample would be.
  const strict = code.replaceAll(/fn material_sample_\w+\(uv:vec2f\)->vec4f\{/g, "$&_=dpdx(uv);");
  const module = device.createShaderModule({ code: strict });
  // Some faults show only against the real layout, or in the driver's compiler. The colour pass calls every hook.
  const pipeline = device.createRenderPipelineAsync({
    layout: guarded(() => gpu.surface_layout(images)),
    vertex: { module, entryPoint: "vs" },
    fragment: { module, entryPoint: "fs_color", targets: [{ format }] },
  });
  const [built] = await Promise.allSettled([pipeline, device.popErrorScope()]);
  if (built.status === "fulfilled") return;

  const { messages } = await module.getCompilationInfo();
  const first = messages.findIndex((message) => message.type === "error");
  const text = messages[first]?.message ?? `The GPU cannot run this effect. ${built.reason.message.split("\n")[0]}`;
  // Firefox gives the function's line, and underlines the fault in an excerpt of the composed shader.
  const underlined = Array.from(text.matchAll(/^ *(\d+) │.*\n *│[│ ]*\^/gm), ([, line]) => Number(line)).reverse();
  // In Chrome, a fault inside a helper is followed by notes that lead back to the author's function.
  const noted = first < 0 ? [] : messages.slice(first).map(({ lineNum }) => lineNum);
  const line = [...underlined, ...noted].find((number) => number > 0 && number <= lines);
  const prose = text
    .replaceAll(/^[ \d]*[┌│·].*|^Shader '' /gm, "")
    .replaceAll(/\s*\n[\s=]*/g, " ")
    .trim();
  // The author wrote the names without the prefix that composition gave them.
  throw new ShaderyardError("shader", prose.replaceAll(/\b(apply_)?e1_+/g, ""), `customEffects.${id}`, line);
}
