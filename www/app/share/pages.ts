// The scene as a page with its files and the player: a .zip for a web host, or one .html file that opens from disk.
import { fileReferences, type Scene } from "shaderyard";
import { inTurn } from "../files/jobs.ts";
import { readInScratchView } from "../files/read.ts";
import { filesOf, namedAssets } from "../files/scene-files.ts";
import { ASSET_PREFIX, baseName, type SceneFiles } from "../files/sources.ts";
import { freeName } from "../state/json.ts";
import { identity } from "../state/store.ts";
import { writeArchive } from "./archive.ts";
import { ARCHIVE_TAG, escapeHtml } from "./html.ts";
import { siteUrl, suitsLink } from "./link.ts";
import pageHtml from "./page/page.html?raw";
import pageScript from "./page/page.js?raw";
import singleFileHtml from "./page/single-file.html?raw";
import { sceneFile } from "./scene-file.ts";

/** Its base64 must fit in one string when the page opens. */
const MAX_HTML_ARCHIVE_BYTES = 256 * 2 ** 20;

const withTitle = (html: string, title: string): string => html.replaceAll("TITLE", () => escapeHtml(title));

async function fetchOwn(path: string): Promise<Response> {
  const response = await fetch(siteUrl(path)).catch(() => null);
  if (!response?.ok) throw new Error(`This site's ${path} could not be fetched. Reload the page and export again.`);
  return response;
}

export async function writeZip(title: string, scene: Scene): Promise<Blob> {
  const files = filesOf(scene);
  const library = (await (await fetchOwn("lib-files.json")).json()) as string[];
  const extras = new Map(
    await Promise.all(library.map(async (path) => [path, await (await fetchOwn(path)).blob()] as const)),
  );
  extras.set("index.html", new Blob([withTitle(pageHtml, title)])).set("page.js", new Blob([pageScript]));
  return writeArchive(title, sceneFile(scene), files, extras);
}

/** Downloads what `scene` names by URL, and names it as an asset there instead. */
async function downloadUrls(scene: Scene): Promise<SceneFiles> {
  const files = new Map(filesOf(scene));
  const taken = new Set(namedAssets(scene));
  const names = new Map<string, string>();
  for (const { owner, key, source, asset } of fileReferences(scene)) {
    if (asset !== undefined || source.startsWith("data:")) continue;
    if (identity.value?.isShared && !suitsLink(source)) {
      throw new Error(`A scene that came from a link may not fetch ${source}. Choose another file in its place.`);
    }
    if (!names.has(source)) {
      const name = freeName(baseName(source.replace(/[?#].*/, "")) || "file", taken);
      files.set(name, (await readInScratchView(name, source)).source);
      names.set(source, name);
      taken.add(name);
    }
    owner[key] = ASSET_PREFIX + names.get(source);
  }
  return files;
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export async function writeHtml(title: string, scene: Scene): Promise<Blob> {
  const files = await inTurn(() => downloadUrls(scene));
  const archive = await writeArchive(title, sceneFile(scene), files);
  if (archive.size > MAX_HTML_ARCHIVE_BYTES) {
    throw new Error("One .html file can hold 256 MB of files at most. Save a .zip instead.");
  }
  // Either of these would change where the script element ends.
  const player = (await (await fetchOwn("single-file.js")).text()).replace(/<(?=\/script|!--)/gi, "\\x3C");
  const [start, end] = withTitle(singleFileHtml, title).split("<!-- SCRIPTS -->");
  const scripts = [ARCHIVE_TAG, await toBase64(archive), "</script>\n<script>", player, "</script>"];
  return new Blob([start!, ...scripts, end!], { type: "text/html" });
}
