import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog.tsx";
import { Icon } from "../controls/Icon.tsx";
import { Segments } from "../controls/Segments.tsx";
import { Tabs } from "../controls/Tabs.tsx";
import { closeDialog, EXPORT_TABS, exportTab } from "../shell/dialogs.ts";
import { namedAssets } from "../state/assets.ts";
import { chooseAndOpenFiles } from "../state/files.ts";
import { report } from "../state/notices.ts";
import { liveView } from "../state/store.ts";
import { copyText } from "./copy.ts";
import { download, sceneTitle } from "./download.ts";
import { EMBED_KINDS, embedCode, type EmbedKind } from "./embed.ts";
import { type Link, linkOf, linkShortfall, sceneAsSeen, siteUrl } from "./link.ts";
import { ImagePanel, VideoPanel } from "./PicturePanels.tsx";

function useLink(): Link | null {
  const [link, setLink] = useState<Link | null>(null);
  useEffect(() => void linkOf(sceneAsSeen()).then(setLink, report), []);
  return link;
}

function Copyable({ label, text, link }: { label: string; text: string; link: Link }): JSX.Element {
  const [outcome, setOutcome] = useState("");
  const shortfall = linkShortfall(link);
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
      {shortfall && <p class="caution">{shortfall} A .zip, under Files, holds everything.</p>}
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
      {link && <Copyable label="Link" text={siteUrl() + link.fragment} link={link} />}
    </>
  );
}

const EMBED_NOTES: Record<EmbedKind, string> = {
  HTML: "Paste this into any page. It loads the player from this site.",
  React: "A component for React 18 or later, also with server rendering.",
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
        <Copyable key={kind} label="Embed code" text={embedCode(kind, link.fragment, sceneTitle())} link={link} />
      )}
    </>
  );
}

function FilesPanel(): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [assets] = useState(() => namedAssets(liveView().scene));
  const missing = liveView().missingAssets;
  const saveZip = async (): Promise<void> => {
    setBusy(true);
    download(await (await import("./zip.ts")).writePage(sceneTitle(), sceneAsSeen()), "zip");
  };
  const saveJson = (): void =>
    download(new Blob([JSON.stringify(sceneAsSeen(), null, 2)], { type: "application/json" }), "json");
  return (
    <ul class="offers">
      <li>
        <div>
          <h3>Static page</h3>
          <p>The scene, your files and the player, ready for any web host. The playground reopens it.</p>
          {missing.length > 0 && <p class="caution">It will lack {missing.join(", ")}, which the scene is missing.</p>}
        </div>
        <button
          type="button"
          class="button primary"
          aria-busy={isBusy}
          onClick={() =>
            void saveZip()
              .catch(report)
              .finally(() => setBusy(false))
          }
        >
          Save .zip
        </button>
      </li>
      <li>
        <div>
          <h3>Scene document</h3>
          <p>
            Plain JSON for your own code.{assets.length > 0 && ` It names ${assets.join(", ")} but holds no files.`}
          </p>
        </div>
        <button type="button" class="button" onClick={saveJson}>
          Save .json
        </button>
      </li>
      <li>
        <div>
          <h3>Open</h3>
          <p>Either of these, a glTF or OBJ model, or an image. You can also drop them on the page.</p>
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
  return (
    <Dialog title="Share and export" onClose={closeDialog}>
      <Tabs label="Format" names={EXPORT_TABS} current={exportTab.value} onChange={(tab) => (exportTab.value = tab)}>
        <Panel />
      </Tabs>
    </Dialog>
  );
}
