import type { JSX } from "preact";
import { addImageToSlot } from "../files/add.ts";
import { byPath, chooseFiles } from "../files/pick.ts";
import { sceneFiles } from "../files/scene-files.ts";
import { ASSET_PREFIX, isImageName } from "../files/sources.ts";
import { askForImageUrl } from "../files/urls.ts";
import { recordAt } from "../state/json.ts";
import { settingSchemas, titleOf } from "../state/schemas.ts";
import { settings } from "../state/store.ts";
import { IconButton } from "./Icon.tsx";
import { type Option, Select } from "./Select.tsx";

interface ImageInputProps {
  label: string;
  /** Null while the slot has its default. */
  value: string | null;
  fallback: string | null;
  onChange: (value: string | null, step?: unknown) => void;
}

/** An option that is a command. No image is named so. */
const BY_URL = " url";

/** A short name for whatever a document can put in a model or image slot. */
export function sourceTitle(source: string): string {
  if (source.startsWith("data:")) return "File from a link";
  if (source.startsWith("map:")) return `Painted: ${source.slice(4)}`;
  if (source.startsWith(ASSET_PREFIX)) return source.slice(ASSET_PREFIX.length);
  return /^[\w-]+$/.test(source) ? titleOf(source) : source;
}

/** A texture slot: a built-in image, one of the user's, a URL, or a file that is chosen or dropped here. */
export function ImageInput({ label, value, fallback, onChange }: ImageInputProps): JSX.Element {
  const own = [...sceneFiles.value.keys()].filter(isImageName);
  const sources = new Set([...own.map((name) => ASSET_PREFIX + name), ...(settingSchemas.value?.images ?? [])]);
  if (fallback) sources.add("none");
  for (const name of Object.keys(recordAt(settings.value, ["maps"]))) sources.add(`map:${name}`);
  if (value !== null) sources.add(value);
  const options: Option[] = [
    ["", fallback ? `Default (${sourceTitle(fallback)})` : "None"],
    ...[...sources].map((source): Option => [source, sourceTitle(source)]),
    [BY_URL, "From a URL…"],
  ];
  const choose = (source: string): void => (source === BY_URL ? askForImageUrl(onChange) : onChange(source || null));
  return (
    <span
      class="image-input"
      onDrop={(event) => {
        event.preventDefault();
        addImageToSlot(byPath(event.dataTransfer?.files ?? []), onChange);
      }}
    >
      <Select label={label} value={value ?? ""} options={options} onChange={choose} />
      <IconButton
        icon="folder"
        label={`Choose a file for ${label}`}
        onClick={() => void chooseFiles({ accept: "image/*,.ktx2" }).then((files) => addImageToSlot(files, onChange))}
      />
    </span>
  );
}
