import { render } from "preact";
import { App } from "./shell/App.tsx";
import { acceptDrops } from "./shell/drop.ts";
import { listenForShortcuts } from "./shell/shortcuts.ts";
import { restoreTheme } from "./shell/theme.ts";
import "./styles/index.css";
// After the page's styles, which its own build on.
import "./make/index.tsx";

restoreTheme();
render(<App />, document.getElementById("app")!);
acceptDrops();
listenForShortcuts();
