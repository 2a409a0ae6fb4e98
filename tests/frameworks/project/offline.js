// Next's dev server asks the internet for its latest version. The checks stay on this machine.
const { fetch } = globalThis;
globalThis.fetch = (resource, options) =>
  String(resource.url ?? resource).startsWith("https:")
    ? Promise.reject(new TypeError("offline"))
    : fetch(resource, options);
