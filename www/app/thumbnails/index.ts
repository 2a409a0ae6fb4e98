// The presets' pictures, which scripts/thumbnails.mjs renders.
const thumbnails = import.meta.glob<string>("./*.webp", {
  eager: true,
  query: "?url&no-inline",
  import: "default",
});

export const thumbnailOf = (name?: string): string | undefined => thumbnails[`./${name}.webp`];
