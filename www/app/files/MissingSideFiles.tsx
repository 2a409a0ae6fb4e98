import type { JSX } from "preact";
import { sceneFiles } from "./scene-files.ts";
import { chooseSideFile, sideFileName } from "./side-files.ts";
import { ASSET_PREFIX } from "./sources.ts";

const MAX_LISTED = 4;

/** Offers to take the files that a model is shown without. One at a URL must get them there. */
export function MissingSideFiles({
  model = "",
  uris,
}: {
  model?: string;
  uris: readonly string[];
}): JSX.Element | null {
  const asset = model.slice(ASSET_PREFIX.length);
  if (uris.length === 0 || !model.startsWith(ASSET_PREFIX) || !sceneFiles.value.has(asset)) return null;
  const [what, them] = uris.length === 1 ? ["a file", "it"] : [`${uris.length} files`, "them"];
  return (
    <div class="side-files" role="status">
      <p>
        This model is shown without {what} that it names. Choose {them}, or drop {them} on the page.
      </p>
      {uris.slice(0, MAX_LISTED).map((uri) => (
        <button key={uri} type="button" class="button" onClick={() => void chooseSideFile(asset, uri)}>
          Supply {sideFileName(uri)}
        </button>
      ))}
    </div>
  );
}
