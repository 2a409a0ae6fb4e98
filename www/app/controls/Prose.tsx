import type { JSX } from "preact";

/** A schema's text, in which backticks mark code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}
