// The corpus: a folder of public models and images with an `expected.json`. It is not part of the project.
export const corpus = process.env.SHADERYARD_CORPUS;

/** The options of a test that reads the corpus, so that it shows as skipped without it. */
export const NEEDS_CORPUS = { skip: !corpus && "SHADERYARD_CORPUS is not set" };
