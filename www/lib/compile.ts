// Asks the browser whether a custom effect compiles, without troubling the scene.
import { ShaderyardError } from "./error.ts";

/** A whole shader that starts with the effect's own `lines`. */
export interface Trial {
  id: string;
  ticket: number;
  lines: number;
  code: string;
}

export async function compile(device: GPUDevice, { id, lines, code }: Trial): Promise<void> {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code });
  const [scoped, { messages }] = await Promise.all([device.popErrorScope(), module.getCompilationInfo()]);
  const error = messages.find((message) => message.type === "error");
  if (!error && !scoped) return;
  // The author wrote the names without the prefix that composition gave them.
  const text = (error ?? scoped)!.message.replaceAll(/\b(apply_)?e1_/g, "");
  const line = error && error.lineNum <= lines ? error.lineNum : undefined;
  throw new ShaderyardError("shader", text, `customEffects.${id}`, line);
}
