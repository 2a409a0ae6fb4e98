import type { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schema } from "shaderyard";
import { IconButton } from "../../controls/Icon.tsx";
import { report } from "../../state/notices.ts";
import { effectSchemas } from "../../state/schemas.ts";
import { liveView, setValue } from "../../state/store.ts";
import { customSource, faultOf } from "../faults.ts";
import { closeTool } from "../tool.ts";
import "./code.css";
import { createEditor, goToLine, markFault } from "./codemirror.ts";

/** A pause in typing this long sends the text to the scene. */
const QUIET_MS = 250;

type Progress = "done" | "compiling" | "refused";

interface CodeDrawerProps {
  id: string;
  /** A built-in effect is read-only. */
  builtIn: Schema | undefined;
  onFork: () => void;
  onDelete: () => void;
}

export function CodeDrawer({ id, builtIn, onFork, onDelete }: CodeDrawerProps): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [progress, setProgress] = useState<Progress>("done");
  const source = builtIn?.source ?? customSource(id) ?? "";
  const fault = faultOf(id);
  /** The document's text as the editor last had it. */
  const agreed = useRef(source);

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let undoStep = {};
    const send = async (): Promise<void> => {
      if (timer === undefined) return;
      clearTimeout(timer);
      timer = undefined;
      const text = view.state.doc.toString();
      if (customSource(id) === undefined) return;
      if (text !== agreed.current.replaceAll(/\r\n?/g, "\n")) {
        if (!setValue(["customEffects", id], text, undoStep)) return setProgress("refused");
        agreed.current = text;
        await liveView().ready().catch(report);
      }
      if (timer === undefined) setProgress("done");
    };
    const onEdit = (): void => {
      clearTimeout(timer);
      timer = setTimeout(send, QUIET_MS);
      setProgress("compiling");
    };
    const view = (editor.current = createEditor(holder.current!, source, builtIn ? undefined : onEdit));
    const leave = (): void => {
      void send();
      undoStep = {};
    };
    const life = new AbortController();
    view.contentDOM.addEventListener("blur", leave);
    // Before the page's own last save.
    addEventListener("beforeunload", leave, { capture: true, signal: life.signal });
    if (fault?.line) goToLine(view, fault.line);
    return () => {
      life.abort();
      view.contentDOM.blur();
      clearTimeout(timer);
      view.destroy();
    };
  }, []);

  // The page's undo changes the document under the editor.
  useLayoutEffect(() => {
    const view = editor.current!;
    if (source === agreed.current) return;
    agreed.current = source;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: source } });
  }, [source]);

  useLayoutEffect(() => {
    if (!builtIn && progress === "done") markFault(editor.current!, fault);
  }, [fault, progress]);

  const isBad = progress === "refused" || (progress === "done" && !!fault);
  const status = (): JSX.Element | string => {
    if (builtIn?.kind === "surface") return "This is the code that runs. Fork it to make it your own.";
    if (builtIn) return "It has a pass of its own, so it can be read but not forked.";
    if (progress === "refused") return "This text is past a limit, so it is not saved yet.";
    if (progress === "compiling") return "Compiling…";
    if (!fault) {
      return (
        <span>
          Running. <span class="keys">Ctrl+Space suggests; Esc, then Tab, leaves the editor.</span>
        </span>
      );
    }
    return (
      <button type="button" onClick={() => goToLine(editor.current!, fault.line ?? 1)}>
        {fault.line && <b>Line {fault.line}: </b>}
        {fault.message}
      </button>
    );
  };
  return (
    <section class="tool code-tool" aria-label="Effect source">
      <header>
        <h2>{effectSchemas.value.get(id)?.title || id}</h2>
        <span class="tool-note">WGSL</span>
        {builtIn?.kind === "surface" && (
          <button type="button" class="button primary" onClick={onFork}>
            Fork and edit
          </button>
        )}
        {!builtIn && <IconButton icon="trash" label="Delete this effect from the scene" once onClick={onDelete} />}
        <IconButton icon="close" label="Close the source" onClick={closeTool} />
      </header>
      <div class="code-text" ref={holder} />
      <div class="code-status" role="status" data-state={isBad ? "error" : builtIn ? "fixed" : progress}>
        {status()}
      </div>
    </section>
  );
}
