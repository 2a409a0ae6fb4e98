// A static server on a free loopback port.
import { createServer } from "node:http";
import { extname } from "node:path";
import { lookup } from "mrmime";
import sirv from "sirv";

/**
 * Serves `folder`, and over it `routes`: a path to its body (a string or bytes) or to a `(request, response)` handler.
 * The returned `routes` may be changed later, and `requests` lists the paths asked for.
 */
export async function serve(folder, { routes = {}, headers = {} } = {}) {
  const files = sirv(folder, { dev: true });
  const requests = [];
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    requests.push(path);
    response.setHeaders(new Map(Object.entries(headers)));
    const route = routes[path];
    if (typeof route === "function") return route(request, response);
    if (route !== undefined) {
      const type = lookup(extname(path) || "html") ?? "application/octet-stream";
      return response.setHeader("Content-Type", type).end(route);
    }
    if (path === "/favicon.ico") return response.writeHead(204).end();
    files(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
