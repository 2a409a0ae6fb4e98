export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** Starts a Markdown table. */
export function table(...headings) {
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
