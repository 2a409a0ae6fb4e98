import type { JSX } from "preact";
import { addNewAsset, ASSET_PREFIX, assetNames, chooseFiles, isImageName } from "../state/assets.ts";
import { recordAt } from "../state/json.ts";
import { report } from "../state/notices.ts";
import { settingSchemas, titleOf } from "../state/schemas.ts";
import { settings } from "../state/store.ts";
import { IconButton } from "./Icon.tsx";
import { type Option, Select } from "./Select.tsx";

interface ImageInputProps {
  label: string;
  /** Null while the slot has its default. */
  value: string | null;
  fallback: string | null;
  onChange: (value: string | null) => void;
}

/** A short name for whatever a document can put in a model or image slot. */
export function sourceTitle(source: string): string {
  if (source.startsWith("data:")) return "File from a link";
  if (source.startsWith("map:")) return `Painted: ${source.slice(4)}`;
  if (source.startsWith(ASSET_PREFIX)) return source.slice(ASSET_PREFIX.length);
  return /^[\w-]+$/.test(source) ? titleOf(source) : source;
}

/** A texture slot: a built-in image, one of the user's, or a file that is chosen or dropped here. */
export function ImageInput({ label, value, fallback, onChange }: ImageInputProps): JSX.Element {
  const own = assetNames.value.filter(isImageName);
  const sources = new Set([...own.map((name) => ASSET_PREFIX + name), ...(settingSchemas.value?.images ?? [])]);
  if (fallback) sources.add("none");
  for (const name of Object.keys(recordAt(settings.value, ["maps"]))) sources.add(`map:${name}`);
  if (value !== null) sources.add(value);
  const options: Option[] = [
    ["", fallback ? `Default (${sourceTitle(fallback)})` : "None"],
    ...[...sources].map((source): Option => [source, sourceTitle(source)]),
  ];
  const take = (file?: File): void => void (file && addNewAsset(file.name, file).then(onChange, report));
  return (
    <span
      class="image-input"
      onDrop={(event) => {
        event.preventDefault();
        take(event.dataTransfer?.files[0]);
      }}
    >
      <Select label={label} value={value ?? ""} options={options} onChange={(source) => onChange(source || null)} />
      <IconButton
        icon="folder"
        label={`Choose a file for ${label}`}
        onClick={() => void chooseFiles({ accept: "image/*,.ktx2" }).then(([file]) => take(file))}
      />
    </span>
  );
}
