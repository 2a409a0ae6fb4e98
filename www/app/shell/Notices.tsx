import type { JSX } from "preact";
import { singleClick } from "../controls/clicks.ts";
import { IconButton } from "../controls/Icon.tsx";
import { dismiss, notices } from "../state/notices.ts";

export function Notices(): JSX.Element {
  return (
    <div class="notices" role="log" aria-label="Messages">
      {notices.value.map((notice) => (
        <div key={notice.text} class={`notice ${notice.kind}`} role={notice.kind === "error" ? "alert" : undefined}>
          <p>{notice.text}</p>
          {notice.action && (
            <button
              type="button"
              class="button"
              onClick={singleClick(() => {
                dismiss(notice);
                notice.action?.run();
              })}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
