// Opens an effect's source, and makes new custom effects.
import type { EffectActionProps } from "../../slots.ts";
import { freeName, type Path, patchAt, recordAt } from "../../state/json.ts";
import { notify } from "../../state/notices.ts";
import { builtInSchemas } from "../../state/schemas.ts";
import { currentPath, patch, settings } from "../../state/store.ts";
import { customSource } from "../faults.ts";
import { openTool, valuesAt } from "../tool.ts";
import blank from "./blank.wgsl?raw";
import { CodeDrawer } from "./CodeDrawer.tsx";
import { hologram } from "./guide.ts";

export function openCode({ id, path }: Pick<EffectActionProps, "id" | "path">): void {
  const builtIn = builtInSchemas.value.get(id);
  openTool({
    name: "code",
    path,
    Drawer: () => <CodeDrawer id={id} builtIn={builtIn} onFork={() => fork(id, path)} />,
    // A custom effect belongs to the scene, so its source stays open while other objects are tried.
    isWanted: () => (builtIn ? valuesAt(path) : customSource(id)) !== undefined,
  });
}

/** Adds a custom effect to the scene and to the effects at `holder`, in place of the one that it `replaces`. */
function create(wanted: string, source: string, holder: Path, replaces?: string): void {
  const taken = [...builtInSchemas.value.keys(), ...Object.keys(recordAt(settings.value, ["customEffects"]))];
  const id = freeName(wanted, taken);
  // The number that makes its id its own goes into its title too.
  const titled = source.replace(/^.*/, (title) => title + id.slice(wanted.length));
  const effects = replaces ? { [replaces]: null, [id]: valuesAt([...holder, replaces]) } : { [id]: {} };
  if (patch({ customEffects: { [id]: titled }, ...patchAt(holder, effects) })) openCode({ id, path: [...holder, id] });
}

export function startEffect(template: "blank" | "hologram"): void {
  const holder = [...currentPath.value, "effects"];
  if (template === "blank") create("myEffect", blank, holder);
  else create("hologram", hologram, holder);
}

function fork(id: string, path: Path): void {
  const schemas = builtInSchemas.value;
  const { source, title } = schemas.get(id)!;
  const holder = path.slice(0, -1);
  const later = [...schemas].slice([...schemas.keys()].indexOf(id) + 1);
  const overtaken = later.filter(([other, { kind }]) => kind === "surface" && valuesAt([...holder, other]));
  const titled = source.replace(/^.*/, `//! My ${title.toLowerCase()}`);
  create(`my${id.charAt(0).toUpperCase()}${id.slice(1)}`, titled, holder, id);
  if (overtaken.length === 0) return;
  const names = overtaken.map(([, schema]) => schema.title).join(" and ");
  notify(`Your own effects apply last, so this one now comes after ${names}, and the look may change.`, "warning");
}
