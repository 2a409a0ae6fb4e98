import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "../controls/Icon.tsx";
import { openPreset } from "../state/open.ts";
import { presetNames } from "../state/presets.ts";
import { thumbnailOf } from "../thumbnails/index.ts";
import { titleOf } from "../state/schemas.ts";
import { identity, view } from "../state/store.ts";

function Thumbnail({ name }: { name: string }): JSX.Element {
  const picture = thumbnailOf(name);
  const open = (event: MouseEvent): void => {
    // With a modifier, or with no view to load it into, it is an ordinary link.
    if (!view.value || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void openPreset(name);
  };
  return (
    <li>
      <a href={`#preset=${name}`} aria-current={identity.value?.preset === name} onClick={open}>
        <span class="thumbnail">{picture && <img src={picture} alt="" loading="lazy" />}</span>
        {titleOf(name)}
      </a>
    </li>
  );
}

export function Gallery(): JSX.Element {
  const strip = useRef<HTMLUListElement>(null);
  const [names, current] = [presetNames.value, identity.value?.preset];
  useEffect(() => {
    // Not scrollIntoView, which would scroll the page too.
    const [list, item] = [strip.current, strip.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (!list || !item) return;
    const leftmost = item.offsetLeft + item.offsetWidth + 16 - list.clientWidth;
    list.scrollLeft = Math.min(Math.max(list.scrollLeft, leftmost), item.offsetLeft - 16);
  }, [names, current]);
  const page = (direction: number): void =>
    strip.current?.scrollBy({ left: direction * strip.current.clientWidth * 0.8 });
  return (
    <nav class="gallery" aria-labelledby="gallery-title">
      <div class="gallery-head">
        <h2 id="gallery-title">Gallery</h2>
        <p>Start from any scene, or drop your own model on the page.</p>
        <IconButton icon="left" label="Earlier scenes" onClick={() => page(-1)} />
        <IconButton icon="right" label="More scenes" onClick={() => page(1)} />
      </div>
      <ul ref={strip}>
        {names.map((name) => (
          <Thumbnail key={name} name={name} />
        ))}
      </ul>
    </nav>
  );
}
