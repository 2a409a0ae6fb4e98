import type { JSX } from "preact";
import { Dialog } from "../controls/Dialog.tsx";
import { consentQuestion } from "../state/trust.ts";

export function ConsentDialog(): JSX.Element | null {
  if (!consentQuestion.value) return null;
  const { origins, effects, answer } = consentQuestion.value;
  return (
    <Dialog title="Do you trust this scene?" onClose={() => answer("cancel")}>
      {origins.length > 0 && (
        <p>
          It loads files from <b>{origins.join(", ")}</b>, which will see your IP address.
        </p>
      )}
      {effects.length > 0 && (
        <p>
          It brings its own shader code: <b>{effects.join(", ")}</b>. A shader cannot read your data, but it can flash,
          or freeze this tab for a while.
        </p>
      )}
      <div class="actions">
        <button type="button" class="button" onClick={() => answer("without")}>
          Open without these
        </button>
        <button type="button" class="button primary" onClick={() => answer("allow")}>
          Allow and open
        </button>
      </div>
    </Dialog>
  );
}
