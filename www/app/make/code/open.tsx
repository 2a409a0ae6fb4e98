// Opens an effect's source, and makes new custom effects.
import type { EffectActionProps } from "../../slots.ts";
import { freeName, type Json, type Path, patchAt, recordAt, valueAt } from "../../state/json.ts";
import { notify, notifyWithUndo } from "../../state/notices.ts";
import { builtInSchemas } from "../../state/schemas.ts";
import { currentPath, liveView, patch, settings, undoStack } from "../../state/store.ts";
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
    Drawer: () => <CodeDrawer id={id} builtIn={builtIn} onFork={() => fork(id, path)} onDelete={() => remove(id)} />,
    // A custom effect belongs to the scene, so its source stays open while other objects are tried.
    isWanted: () => (builtIn ? valuesAt(path) : customSource(id)) !== undefined,
  });
}

/** A patch that applies `change` wherever an object, or a part of it, has the effect. Undefined if nowhere. */
function whereUsed(holder: unknown, id: string, change: (values: unknown) => Json): Json | undefined {
  const values = valueAt(holder, ["effects", id]);
  const parts = changed(recordAt(holder, ["parts"]), id, change);
  return values || parts ? { effects: values ? change(values) : undefined, parts } : undefined;
}

function changed(holders: Json, id: string, change: (values: unknown) => Json): Json | undefined {
  const patches = Object.entries(holders).map(([name, holder]) => [name, whereUsed(holder, id, change)]);
  const needed = patches.filter(([, each]) => each);
  return needed.length > 0 ? Object.fromEntries(needed) : undefined;
}

/** Adds a custom effect to the scene and to the object or part at `holder`, in place of the one that it `replaces`. */
function create(wanted: string, source: string, holder: Path, replaces?: string): void {
  const taken = [...builtInSchemas.value.keys(), ...Object.keys(recordAt(settings.value, ["customEffects"]))];
  const id = freeName(wanted, taken);
  // The number that makes its id its own goes into its title too.
  const titled = source.replace(/^.*/, (title) => title + id.slice(wanted.length));
  const use = replaces
    ? whereUsed(valuesAt(holder), replaces, (values) => ({ [replaces]: null, [id]: values }))
    : { effects: { [id]: {} } };
  const path = [...holder, "effects", id];
  if (patch({ customEffects: { [id]: titled }, ...patchAt(holder, use) })) openCode({ id, path });
}

function remove(id: string): void {
  const objects = changed(liveView().scene.objects ?? {}, id, () => ({ [id]: null }));
  if (!patch({ customEffects: { [id]: null }, objects })) return;
  notifyWithUndo(`Deleted “${id}”.`, undoStack.offerLast());
}

export function startEffect(template: "blank" | "hologram"): void {
  const holder = currentPath.value;
  if (template === "blank") create("myEffect", blank, holder);
  else create("hologram", hologram, holder);
}

function fork(id: string, path: Path): void {
  const schemas = builtInSchemas.value;
  const { source, title } = schemas.get(id)!;
  const holder = path.slice(0, -2);
  const later = [...schemas].slice([...schemas.keys()].indexOf(id) + 1);
  const overtaken = later.filter(([other, { kind }]) => kind === "surface" && valuesAt([...holder, "effects", other]));
  const titled = source.replace(/^.*/, `//! My ${title.toLowerCase()}`);
  create(`my${id.charAt(0).toUpperCase()}${id.slice(1)}`, titled, holder, id);
  if (overtaken.length === 0) return;
  const names = overtaken.map(([, schema]) => schema.title).join(" and ");
  notify(`Your own effects apply last, so this one now comes after ${names}, and the look may change.`, "warning");
}
