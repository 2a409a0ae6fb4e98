// The editor's list of the scene's own files.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Icon, IconButton } from "../controls/Icon.tsx";
import { assetRevision, liveView, undoStack } from "../state/store.ts";
import { chooseFileFor, removeFile } from "./add.ts";
import { chooseAndOpenFiles } from "./open-files.ts";
import { namedAssets, sceneFiles } from "./scene-files.ts";
import { type AssetSource, sizeOf } from "./sources.ts";
import { askForFileUrl, askToSwapForUrl } from "./urls.ts";

function sizeText(source: AssetSource): string {
  const kilobytes = Math.ceil(sizeOf(source) / 1024);
  const count = source instanceof Blob ? 1 : Object.keys(source).length;
  const size = kilobytes < 1000 ? `${kilobytes} KB` : `${(kilobytes / 1024).toFixed(1)} MB`;
  return count > 1 ? `${size} in ${count} files` : size;
}

function FileRow({ name, source, isUsed }: { name: string; source?: AssetSource; isUsed: boolean }): JSX.Element {
  const choose = `${source ? "Replace" : "Choose"} ${name}`;
  return (
    <li>
      <div>
        <b>{name}</b>
        <small>{source ? `${sizeText(source)}${isUsed ? "" : ", not in use"}` : "Missing"}</small>
      </div>
      <IconButton icon="folder" label={choose} onClick={() => void chooseFileFor(name)} />
      {isUsed ? (
        <IconButton icon="link" label={`Swap ${name} for its URL`} onClick={() => askToSwapForUrl(name)} />
      ) : (
        <IconButton icon="trash" label={`Remove ${name}`} once onClick={() => removeFile(name)} />
      )}
    </li>
  );
}

export function FilesEditor(): JSX.Element {
  const files = sceneFiles.value;
  const used = useMemo(() => namedAssets(liveView().scene), [files, assetRevision.value, undoStack.lastStep.value]);
  const names = [...new Set([...files.keys(), ...used])];
  return (
    <div class="files-editor">
      <p>
        Your models and images stay in this browser, with this scene. A link carries 64 KB of them. To share more, save
        an .html file under Export, or put a file on the web and swap it for its URL.
      </p>
      {names.length === 0 && <p class="empty">This scene has no files of your own yet.</p>}
      <ul>
        {names.map((name) => (
          <FileRow key={name} name={name} source={files.get(name)} isUsed={used.includes(name)} />
        ))}
      </ul>
      <div class="actions">
        <button type="button" class="button" onClick={askForFileUrl}>
          <Icon name="link" /> Add by URL…
        </button>
        <button type="button" class="button" onClick={() => void chooseAndOpenFiles()}>
          <Icon name="folder" /> Add files…
        </button>
      </div>
    </div>
  );
}
