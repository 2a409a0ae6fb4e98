export type ErrorCode =
  | "unsupported"
  | "invalid-scene"
  | "invalid-link"
  | "asset"
  | "shader"
  | "limit"
  | "device-lost"
  | "disposed"
  | "internal";

/** Every failure and warning. The message says what is wrong and what to do. */
export class ShaderyardError extends Error {
  override name = "ShaderyardError";
  readonly code: ErrorCode;
  /** The place in the scene document, such as `objects.tank.effects.outline.width`. */
  readonly path?: string;
  /** The line in an effect's source, from 1. */
  readonly line?: number;

  constructor(code: ErrorCode, message: string, path?: string, line?: number) {
    const place = [path, line && `line ${line}`].filter(Boolean).join(", ");
    super(place ? `${place}: ${message}` : message);
    this.code = code;
    this.path = path || undefined;
    this.line = line || undefined;
  }
}
