// Code to paste into another page. The scene travels as a link, whose alphabet needs no escaping; the title does.
import { escapeHtml } from "./html.ts";
import { siteUrl } from "./link.ts";

export const EMBED_KINDS = ["HTML", "React", "Iframe"] as const;
export type EmbedKind = (typeof EMBED_KINDS)[number];

/** A string literal that is also safe inside a script element. */
const literal = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c");

const SIZE = "width: 100%; aspect-ratio: 16 / 9";

export function embedCode(kind: EmbedKind, link: string, title: string): string {
  // What follows the scene is for the playground alone.
  const [fragment] = link.split("&");
  switch (kind) {
    case "HTML":
      return `<script type="module" src="${escapeHtml(siteUrl("lib/element.js"))}"></script>
<shader-yard
  alt="${escapeHtml(title)}"
  style="display: block; ${SIZE}"
  link="${fragment}"
></shader-yard>`;
    case "React":
      return `// npm install ${siteUrl(import.meta.env.PACKAGE_TARBALL)}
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
