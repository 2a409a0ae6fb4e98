// The text editor itself.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Fault } from "../faults.ts";
import { wgsl } from "./wgsl.ts";

const COLORS = HighlightStyle.define([
  { tag: tags.comment, class: "wgsl-comment" },
  { tag: tags.annotation, class: "wgsl-annotation" },
  { tag: tags.keyword, class: "wgsl-keyword" },
  { tag: tags.typeName, class: "wgsl-type" },
  { tag: tags.number, class: "wgsl-number" },
  { tag: tags.function(tags.variableName), class: "wgsl-call" },
]);

/** Without `onEdit` the text can be read and copied, but not changed. */
export function createEditor(parent: HTMLElement, text: string, onEdit?: () => void): EditorView {
  const keys = [{ key: "Tab", run: acceptCompletion }, indentWithTab];
  const extensions = [
    [wgsl, syntaxHighlighting(COLORS), lineNumbers(), bracketMatching(), indentUnit.of("    ")],
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "WGSL source", tabindex: "0" }),
    onEdit
      ? [
          [history(), closeBrackets(), autocompletion({ icons: false }), indentOnInput()],
          [highlightActiveLine(), lintGutter()],
          keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
          EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
        ]
      : [EditorState.readOnly.of(true), EditorView.editable.of(false)],
  ];
  return new EditorView({ parent, doc: text, extensions });
}

const lineOf = ({ state }: EditorView, number: number) => state.doc.line(Math.min(number, state.doc.lines));

export function markFault(editor: EditorView, fault: Fault | undefined): void {
  const line = fault?.line && lineOf(editor, fault.line);
  const from = line ? line.to - line.text.trimStart().length : 0;
  const marks = line ? [{ from, to: line.to, severity: "error" as const, message: fault.message }] : [];
  editor.dispatch(setDiagnostics(editor.state, marks));
}

export function goToLine(editor: EditorView, number: number): void {
  const anchor = lineOf(editor, number).to;
  editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  editor.focus();
}
