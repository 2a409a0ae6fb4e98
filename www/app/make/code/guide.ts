// The editor's help and its example come from the manual, so there is one text to keep true.
import manual from "../../../../docs/custom-effects.md?raw";

export interface Entry {
  /** As it is written in code. */
  form: string;
  help: string;
}

export const hologram = /```wgsl\n(.*?)```/s.exec(manual)![1]!;

/** The rows of the table under a heading. */
export function entries(heading: string): Entry[] {
  const section = manual.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`)) ?? "";
  return Array.from(section.matchAll(/^\| `(.+?)` +\| (.+?) +\|$/gm), ([, form, help]) => ({
    form: form!,
    help: help!.replaceAll("`", ""),
  }));
}
