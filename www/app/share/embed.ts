// Code to paste into another page. The scene travels as a link, whose alphabet needs no escaping; the title does.
import { siteUrl } from "./link.ts";

export const EMBED_KINDS = ["HTML", "React", "Iframe"] as const;
export type EmbedKind = (typeof EMBED_KINDS)[number];

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** A string literal that is also safe inside a script element. */
const literal = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c");

const SIZE = "width: 100%; aspect-ratio: 16 / 9";

export function embedCode(kind: EmbedKind, fragment: string, title: string): string {
  switch (kind) {
    case "HTML":
      return `<script type="module" src="${escapeHtml(siteUrl("lib/element.js"))}"></script>
<shader-yard
  alt="${escapeHtml(title)}"
  style="display: block; ${SIZE}"
  link="${fragment}"
></shader-yard>`;
    case "React":
      return `// npm install shaderyard
import { Shaderyard } from "shaderyard/react";

export default function Scene() {
  return (
    <Shaderyard
      alt={${literal(title)}}
      style={{ width: "100%", aspectRatio: "16 / 9" }}
      link="${fragment}"
    />
  );
}`;
    case "Iframe":
      return `<iframe
  title="${escapeHtml(title)}"
  style="${SIZE}; border: 0"
  loading="lazy"
  src="${escapeHtml(siteUrl("embed.html"))}${fragment}"
></iframe>`;
  }
}
