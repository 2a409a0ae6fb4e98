// How a single-file page holds its archive: as base64 in a script element that never runs.

export const ARCHIVE_TAG = '<script type="application/zip" id="archive">';

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Finds it in the text, so that nothing of a stranger's page is parsed or run. */
export function archiveInHtml(html: string): Uint8Array {
  const start = html.indexOf(ARCHIVE_TAG);
  const end = html.indexOf("</script>", start);
  if (start < 0) throw new Error("it is not a page that the playground exported");
  if (end < 0) throw new Error("it is cut short");
  return fromBase64(html.slice(start + ARCHIVE_TAG.length, end));
}
