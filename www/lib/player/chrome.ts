// What a visitor sees around the canvas: the poster, a message and the play button, in the host's shadow root.
// Built without markup or <style>, which a strict content security policy would block.

const STYLES =
  ":host{display:block;position:relative;width:100%;aspect-ratio:16/9;contain:layout paint}" +
  ":host([hidden]),[hidden]{display:none!important}" +
  "canvas,img,::slotted([slot=poster]){position:absolute;inset:0;width:100%;height:100%;object-fit:cover}" +
  "canvas{outline-offset:-3px}" +
  "p,button{position:absolute;margin:0;border:0;border-radius:8px;padding:10px 14px;background:#14171cdd;color:#fff;" +
  "font:14px/1.4 system-ui,sans-serif}" +
  "p{inset:auto 12px 12px;max-height:70%;overflow:auto}" +
  "button{top:12px;left:12px;cursor:pointer}";

let sheet: CSSStyleSheet | undefined;

function part<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, name: string): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.part.add(name);
  element.hidden = true;
  return element;
}

export class Chrome {
  readonly button = part("button", "play");
  #canvas = part("canvas", "canvas");
  readonly #poster = part("img", "poster");
  readonly #posterSlot = document.createElement("slot");
  readonly #message = part("p", "message");

  constructor(host: HTMLElement) {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(STYLES);
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    this.#posterSlot.name = "poster";
    this.#posterSlot.append(this.#poster);
    this.#message.role = "status";
    root.replaceChildren(this.#canvas, this.#posterSlot, document.createElement("slot"), this.button, this.#message);
    this.show(false);
  }

  /** Each view gets a canvas of its own, so that a late teardown can never touch its successor's. */
  freshCanvas(): HTMLCanvasElement {
    const canvas = part("canvas", "canvas");
    canvas.hidden = false;
    canvas.ariaLabel = this.#poster.alt || null;
    this.#canvas.replaceWith(canvas);
    this.#canvas = canvas;
    this.show(false);
    return canvas;
  }

  describe(poster: string | undefined, alt: string | undefined, loading: "lazy" | "eager"): void {
    this.#poster.loading = loading;
    this.#poster.hidden = !poster;
    if (poster && this.#poster.getAttribute("src") !== poster) this.#poster.src = poster;
    if (this.#poster.alt !== (alt ?? "")) this.#canvas.ariaLabel = alt || null;
    this.#poster.alt = alt ?? "";
  }

  /** The canvas replaces the poster while it is live. */
  show(live: boolean, message = ""): void {
    this.#posterSlot.hidden = live;
    this.#canvas.inert = !live;
    this.#canvas.style.opacity = live ? "" : "0";
    // Screen readers repeat a status whenever it is set.
    if (this.#message.textContent !== message) this.#message.textContent = message;
    this.#message.hidden = !message;
    if (!live) this.button.hidden = true;
  }
}
