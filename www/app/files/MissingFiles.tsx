import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { findFiles, type StoredFile } from "../state/library.ts";
import { isLoading } from "../state/open.ts";
import { assetRevision, currentObject, ifPresent, objectNames } from "../state/store.ts";
import { chooseFileFor, supplyFile } from "./add.ts";
import { reading } from "./jobs.ts";

const MAX_LISTED = 4;

function Offers({ names }: { names: string[] }): JSX.Element {
  const [stored, setStored] = useState<StoredFile[]>();
  useEffect(() => void findFiles(names).then(setStored), []);
  if (!stored) return <></>;
  // Only the user can tell whether another scene's file of the same name is the right one.
  const namesakes = names.flatMap((name) => stored.find((file) => file.name === name) ?? []);
  const advice = namesakes.length > 0 ? "This browser has a file of the same name." : "Ask its sender for them.";
  return (
    <div class="stage-note missing" role="status">
      <p>This scene uses files that did not come with it. {advice}</p>
      {namesakes.map(({ name, source, title }) => (
        <button key={`stored ${name}`} type="button" class="button" onClick={() => supplyFile(name, source)}>
          Use {name} from “{title}”
        </button>
      ))}
      {names.map((name) => (
        <button key={name} type="button" class="button" onClick={() => void chooseFileFor(name)}>
          Supply {name}
        </button>
      ))}
    </div>
  );
}

export function MissingFiles(): JSX.Element | null {
  void [assetRevision.value, objectNames.value, currentObject.value];
  const names = ifPresent((live) => live.missingAssets)?.slice(0, MAX_LISTED) ?? [];
  return names.length === 0 || isLoading.value || reading.value ? null : <Offers key={names.join("/")} names={names} />;
}
