import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../controls/Dialog.tsx";
import { messageOf } from "../state/notices.ts";
import { replaceQuestion } from "./add.ts";
import { reading } from "./jobs.ts";
import { submitUrl, type UrlRequest, urlRequest } from "./urls.ts";

export function ReplaceDialog(): JSX.Element | null {
  if (!replaceQuestion.value) return null;
  const { name, answer } = replaceQuestion.value;
  return (
    <Dialog key={name} title={`Replace ${name}?`} onClose={() => answer("cancel")}>
      <p>This scene has a file of that name. Replacing it updates everything that uses it, and can be undone.</p>
      <div class="actions">
        <button type="button" class="button" onClick={() => answer("keepBoth")}>
          Keep both
        </button>
        <button type="button" class="button primary" onClick={() => answer("replace")}>
          Replace
        </button>
      </div>
    </Dialog>
  );
}

function UrlForm({ request }: { request: UrlRequest }): JSX.Element {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const [isBusy, setBusy] = useState(false);
  const close = (): void => {
    if (urlRequest.value === request) urlRequest.value = null;
  };
  const cancel = (): void => {
    if (isBusy) reading.value?.cancel();
    close();
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setProblem("");
    await submitUrl(request, text).then(close, (error) => setProblem(messageOf(error)));
    setBusy(false);
  };
  return (
    <Dialog title={request.title} onClose={cancel}>
      <form class="save-form" onSubmit={submit}>
        <input
          type="text"
          inputMode="url"
          aria-label="URL"
          placeholder="https://example.com/knight.glb"
          autofocus
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="button primary" aria-busy={isBusy}>
          Use URL
        </button>
      </form>
      {isBusy && <progress aria-label="Download" value={reading.value?.fraction} />}
      {problem && (
        <p class="caution" role="alert">
          {problem}
        </p>
      )}
      <p>
        Give the address of the file itself, on a host that lets other sites read it (CORS). Links and embeds then fetch
        it from there, whatever its size.
      </p>
    </Dialog>
  );
}

export function UrlDialog(): JSX.Element | null {
  return urlRequest.value && <UrlForm request={urlRequest.value} />;
}
