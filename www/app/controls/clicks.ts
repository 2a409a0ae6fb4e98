/**
 * Ignores the second click of a double click. For a button that the first click replaces with another of its kind,
 * such as the next row's bin.
 */
export const singleClick =
  (run: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) run();
  };
