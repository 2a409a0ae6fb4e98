// One figure for an asset's downloads and the work on them, in bytes of its files. It is whole only at the end.

/** The part of a downloaded file's bytes that stands for the work on it. */
const WORK = 0.2;

export class Progress {
  readonly #report: (loaded: number, total: number) => void;
  #downloaded = 0;
  #total = 0;
  #worked = 0;
  #loaded = 0;

  constructor(report: (loaded: number, total: number) => void) {
    this.#report = report;
  }

  /** Files that need no download. */
  have(bytes: number): void {
    this.#total += bytes;
  }

  /** Gives the listener for one more download. Its total may grow. */
  download(): (loaded: number, total: number) => void {
    let before = [0, 0];
    return (loaded, total) => {
      this.#downloaded += loaded - before[0];
      this.#total += total - before[1];
      before = [loaded, total];
      this.#tell();
    };
  }

  /** The share of the work that is done. */
  work(share: number): void {
    this.#worked = share;
    this.#tell();
  }

  #tell(): void {
    const arrived = this.#downloaded * (1 - WORK);
    const left = Math.ceil((this.#total - arrived) * (1 - this.#worked));
    this.#loaded = Math.max(this.#loaded, this.#total - left);
    this.#report(this.#loaded, this.#total);
  }
}
