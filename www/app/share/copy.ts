import { exportTab, openDialog } from "../shell/dialogs.ts";
import { notify, report } from "../state/notices.ts";
import { linkOf, linkShortfall, siteUrl } from "./link.ts";
import { saveScene } from "./save.ts";
import { sceneAsSeen } from "./scene-file.ts";

/** Takes a promise because Safari allows a write only during the click itself. Resolves to whether it worked. */
export async function copyText(text: string | Promise<string>): Promise<boolean> {
  try {
    const blob = Promise.resolve(text).then((value) => new Blob([value], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return false;
  }
}

/** Encodes the scene afresh: the address bar may be half a second behind. */
export async function copyLink(): Promise<void> {
  try {
    const link = linkOf(sceneAsSeen());
    const isCopied = await copyText(link.then(({ fragment }) => siteUrl() + fragment));
    const shortfall = linkShortfall(await link, "link");
    if (!isCopied) {
      notify("The browser did not allow copying. Select the link and copy it yourself.", "warning");
      exportTab.value = "Link";
      openDialog.value = "export";
    } else if (shortfall) {
      const action = { label: "Save .html", run: () => void saveScene("html") };
      notify(`Link copied. ${shortfall} You can send one .html file instead.`, "warning", action);
    } else {
      notify("Link copied. It holds the whole scene.");
    }
  } catch (error) {
    report(error);
  }
}
