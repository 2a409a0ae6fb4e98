/** Uses Web Storage, which a browser may refuse or fill. Gives undefined then. */
export function withStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
