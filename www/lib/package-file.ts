/**
 * The build wraps this around each `new URL("./file", import.meta.url)`.
 * Up to version 7, Vite's dev server moves a package's scripts into its cache and leaves the other files behind.
 */
export function packageFile(url: URL): URL {
  return new URL(url.href.replace(/\/node_modules\/\.[^?]+\/deps\//, "/node_modules/shaderyard/dist/lib/"));
}
