import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Prose } from "../controls/Prose.tsx";
import { explained } from "../controls/Row.tsx";
import { Tabs } from "../controls/Tabs.tsx";
import { FilesEditor } from "../files/FilesEditor.tsx";
import { identity, isSwitching } from "../state/store.ts";
import { ObjectEditor } from "./ObjectEditor.tsx";
import { ObjectList } from "./ObjectList.tsx";
import { WorldEditor } from "./WorldEditor.tsx";

const TABS = ["Objects", "Sun, sky and camera", "Your files"] as const;
const tab = signal<(typeof TABS)[number]>("Objects");

/** Screen readers get the same words from each control's description. */
function Explanation(): JSX.Element {
  const { label, help } = explained.value ?? { label: "", help: "Point at a setting to read what it does." };
  return (
    <p class={label ? "explanation" : "explanation idle"} aria-hidden="true">
      {label && <b>{label}. </b>}
      <Prose text={help} />
    </p>
  );
}

export function Editor(): JSX.Element {
  return (
    <section class="editor" id="editor" aria-labelledby="editor-title" tabIndex={-1} inert={isSwitching.value}>
      <h2 id="editor-title" class="visually-hidden">
        Editor
      </h2>
      {identity.value && (
        <Tabs
          key={identity.value.id}
          label="Edit"
          names={TABS}
          current={tab.value}
          onChange={(name) => (tab.value = name)}
        >
          {tab.value === "Objects" ? (
            <>
              <ObjectList />
              <ObjectEditor />
            </>
          ) : tab.value === "Your files" ? (
            <FilesEditor />
          ) : (
            <WorldEditor />
          )}
        </Tabs>
      )}
      {identity.value && <Explanation />}
    </section>
  );
}
