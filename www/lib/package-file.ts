/**
 * The build wraps this around each `new URL("./file", import.meta.url)`.
 * Up to version 7, Vite's dev server moves a package's scripts into its cache and leaves the other files behind.
 * Next.js turns the expression into an object whose `href` is only a path.
 */
export function packageFile({ href }: URL): URL {
  const moved = href.replace(/\/node_modules\/\.[^?]+\/deps\//, "/node_modules/shaderyard/dist/lib/");
  return new URL(moved, globalThis.location?.href);
}
