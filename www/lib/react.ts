"use client";
// <Shaderyard>. It calls createElement rather than use JSX, so that it needs nothing of React but its main entry.
import { createElement, forwardRef, useEffect, useImperativeHandle, useRef, useState } from "react";
import type { CSSProperties, ForwardRefExoticComponent, ReactNode, RefAttributes } from "react";
import type { View } from "./index.ts";
import { Player, type PlayerEvents, type PlayerProps } from "./player/player.ts";

type Handlers = { [Type in keyof PlayerEvents as `on${Capitalize<Type>}`]?: (event: PlayerEvents[Type]) => void };

export interface ShaderyardProps extends PlayerProps, Handlers {
  id?: string;
  /** Takes over the box's size from the default, which is the full width at 16:9. */
  className?: string;
  style?: CSSProperties;
  /** Drawn over the picture: tooltips and the like. */
  children?: ReactNode;
}

// The shadow root says the same, but a server's HTML must hold the space before there is one.
const BOX: CSSProperties = { position: "relative", width: "100%", aspectRatio: "16 / 9" };
const POSTER: CSSProperties = { width: "100%", height: "100%", objectFit: "cover" };

/** A view. `ref` holds it from the first frame on. */
export const Shaderyard: ForwardRefExoticComponent<ShaderyardProps & RefAttributes<View>> = forwardRef(
  function Shaderyard(props: ShaderyardProps, ref) {
    const { id, className, style, children, poster, alt = "", loading = "lazy" } = props;
    const host = useRef<HTMLDivElement>(null);
    const player = useRef<Player | null>(null);
    const latest = useRef(props);
    const [view, setView] = useState<View | null>(null);
    useImperativeHandle<View | null, View | null>(ref, () => view, [view]);

    useEffect(() => {
      const current: Player = new Player(host.current!, (event) => {
        if (event.type === "load" || event.type === "error") setView(current.view);
        const name = `on${event.type[0].toUpperCase()}${event.type.slice(1)}` as keyof Handlers;
        (latest.current[name] as ((event: Event) => void) | undefined)?.(event);
      });
      player.current = current;
      return () => {
        current.dispose();
        setView(null);
      };
    }, []);

    useEffect(() => {
      latest.current = props;
      player.current!.update({ ...props, poster: undefined });
    });

    return createElement(
      "div",
      { ref: host, id, className, style: className ? style : { ...BOX, ...style } },
      poster && createElement("img", { slot: "poster", src: poster, alt, loading, style: POSTER }),
      children,
    );
  },
);
