import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Notices } from "../shell/Notices.tsx";
import { IconButton } from "./Icon.tsx";

interface DialogProps {
  title: string;
  wide?: boolean;
  /** Closing would cancel some work, so a stray press outside does not. */
  isBusy?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, wide, isBusy, onClose, children }: DialogProps): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing, unlike removal, hands the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={titleId}
      onCancel={onClose}
      onPointerDown={(event) => event.target === element.current && !isBusy && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <div class="dialog-body">{children}</div>
      {/* The page's own are behind the dialog, out of reach. */}
      <Notices />
    </dialog>
  );
}
