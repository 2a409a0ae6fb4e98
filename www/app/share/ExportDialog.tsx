import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { singleClick } from "../controls/clicks.ts";
import { Dialog } from "../controls/Dialog.tsx";
import { Icon } from "../controls/Icon.tsx";
import { Segments } from "../controls/Segments.tsx";
import { Tabs } from "../controls/Tabs.tsx";
import { chooseAndOpenFiles } from "../files/open-files.ts";
import { namedAssets, sceneFiles } from "../files/scene-files.ts";
import { askToSwapForUrl } from "../files/urls.ts";
import { closeDialog, EXPORT_TABS, exportTab } from "../shell/dialogs.ts";
import { report } from "../state/notices.ts";
import { liveView, undoStack } from "../state/store.ts";
import { copyText } from "./copy.ts";
import { sceneTitle } from "./download.ts";
import { EMBED_KINDS, embedCode, type EmbedKind } from "./embed.ts";
import { type Link, linkOf, linkShortfall, siteUrl } from "./link.ts";
import { ImagePanel, RecordingProgress, VideoPanel } from "./PicturePanels.tsx";
import { cancelRecording, recording } from "./recording.ts";
import { saveScene, savingFormat, type SceneFormat } from "./save.ts";
import { sceneAsSeen } from "./scene-file.ts";

const MAX_SWAP_BUTTONS = 3;

function useLink(): Link | null {
  const [link, setLink] = useState<Link | null>(null);
  useEffect(() => void linkOf(sceneAsSeen()).then(setLink, report), [sceneFiles.value, undoStack.lastStep.value]);
  return link;
}

function SaveButton({ format, primary }: { format: SceneFormat; primary?: boolean }): JSX.Element {
  return (
    <button
      type="button"
      class={primary ? "button primary" : "button"}
      aria-busy={savingFormat.value === format}
      onClick={singleClick(() => void saveScene(format))}
    >
      Save .{format}
    </button>
  );
}

/** What a link or an embed leaves out, and the ways round that. */
function Shortfall({ link, use }: { link: Link; use: "link" | "embed" }): JSX.Element | null {
  const text = linkShortfall(link, use);
  if (!text) return null;
  return (
    <div class="caution">
      <p>{text}</p>
      <div class="remedies">
        {use === "link" && <SaveButton format="html" />}
        {[...link.omitted, ...link.missing].slice(0, MAX_SWAP_BUTTONS).map((name) => (
          <button key={name} type="button" class="button" onClick={() => askToSwapForUrl(name)}>
            Swap {name} for its URL
          </button>
        ))}
      </div>
    </div>
  );
}

function Copyable({ label, text, children }: { label: string; text: string; children: JSX.Element }): JSX.Element {
  const [outcome, setOutcome] = useState("");
  const copy = async (): Promise<void> => setOutcome((await copyText(text)) ? "Copied." : "Select it and copy it.");
  return (
    <>
      <textarea
        class="code"
        aria-label={label}
        readOnly
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
      {children}
      <div class="actions">
        <span role="status">{outcome}</span>
        <button type="button" class="button primary" onClick={() => void copy()}>
          <Icon name="copy" /> Copy
        </button>
      </div>
    </>
  );
}

function LinkPanel(): JSX.Element {
  const link = useLink();
  return (
    <>
      <p>The link is the scene: nothing is uploaded, and it never expires.</p>
      {link && (
        <Copyable label="Link" text={siteUrl() + link.fragment}>
          <Shortfall link={link} use="link" />
        </Copyable>
      )}
    </>
  );
}

const EMBED_NOTES: Record<EmbedKind, string> = {
  HTML: "Paste this into any page. It loads the player from this site.",
  React: "A component for React 18 or later, also with server rendering. The package comes from this site.",
  Iframe: "For blogs and wikis that allow no scripts.",
};

function EmbedPanel(): JSX.Element {
  const link = useLink();
  const [kind, setKind] = useState<EmbedKind>("HTML");
  return (
    <>
      <Segments label="Kind of page" names={EMBED_KINDS} current={kind} onChange={setKind} />
      <p>{EMBED_NOTES[kind]}</p>
      {link && (
        <Copyable key={kind} label="Embed code" text={embedCode(kind, link.fragment, sceneTitle())}>
          <Shortfall link={link} use="embed" />
        </Copyable>
      )}
    </>
  );
}

function FilesPanel(): JSX.Element {
  const [assets] = useState(() => namedAssets(liveView().scene));
  const missing = liveView().missingAssets;
  return (
    <ul class="offers">
      {missing.length > 0 && <li class="caution">These will lack {missing.join(", ")}, which the scene is missing.</li>}
      <li>
        <div>
          <h3>One file to send</h3>
          <p>The scene, its files and the player. It opens with a double click, and needs no network.</p>
        </div>
        <SaveButton format="html" primary />
      </li>
      <li>
        <div>
          <h3>Static page</h3>
          <p>The same as a folder for any web host. Keep one as the scene's backup.</p>
        </div>
        <SaveButton format="zip" />
      </li>
      <li>
        <div>
          <h3>Scene document</h3>
          <p>
            Plain JSON for your own code.{assets.length > 0 && ` It names ${assets.join(", ")} but holds no files.`}
          </p>
        </div>
        <SaveButton format="json" />
      </li>
      <li>
        <div>
          <h3>Open</h3>
          <p>Any of these, a glTF or OBJ model, or an image. You can also drop them on the page.</p>
        </div>
        <button type="button" class="button" onClick={() => void chooseAndOpenFiles().then(closeDialog)}>
          Open file…
        </button>
      </li>
    </ul>
  );
}

const PANELS = { Link: LinkPanel, Embed: EmbedPanel, Image: ImagePanel, Video: VideoPanel, Files: FilesPanel };

export function ExportDialog(): JSX.Element {
  const Panel = PANELS[exportTab.value];
  // The scene could be edited under a recording that went on.
  useEffect(() => cancelRecording, []);
  return (
    <Dialog title="Share and export" isBusy={recording.value !== null} onClose={closeDialog}>
      <Tabs label="Format" names={EXPORT_TABS} current={exportTab.value} onChange={(tab) => (exportTab.value = tab)}>
        <Panel />
      </Tabs>
      {exportTab.value !== "Video" && <RecordingProgress />}
    </Dialog>
  );
}
