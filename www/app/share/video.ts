// Frame-exact video: the clock is stepped by hand, so a slow GPU only makes the export take longer.
import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_VERY_HIGH,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";
import type { View } from "shaderyard";

export interface VideoOptions {
  format: "mp4" | "webm";
  width: number;
  height: number;
  frameRate: number;
  seconds: number;
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

/** Records from the present moment on. The view must be paused. */
export async function recordVideo(view: View, options: VideoOptions): Promise<Blob> {
  const { format, width, height, frameRate, signal } = options;
  const bitrate = QUALITY_VERY_HIGH;
  const codecs = format === "mp4" ? (["avc", "vp9", "av1"] as const) : (["vp9", "vp8", "av1"] as const);
  const codec = await getFirstEncodableVideoCodec([...codecs], { width, height, bitrate });
  if (!codec) {
    throw new Error(
      `This browser cannot encode ${width} × ${height} ${format}. Try the other format or a smaller size.`,
    );
  }
  const target = new BufferTarget();
  const output = new Output({ format: format === "mp4" ? new Mp4OutputFormat() : new WebMOutputFormat(), target });
  const source = new VideoSampleSource({ codec, bitrate });
  output.addVideoTrack(source, { frameRate });
  const frames = Math.max(1, Math.round(options.seconds * frameRate));
  try {
    await view.ready();
    await output.start();
    for (let frame = 0; frame < frames; frame++) {
      signal.throwIfAborted();
      if (frame > 0) view.step(1 / frameRate);
      const picture = await view.capture({ width, height });
      const sample = new VideoSample(picture, { timestamp: frame / frameRate, duration: 1 / frameRate });
      await source.add(sample).finally(() => sample.close());
      options.onProgress(frame + 1, frames);
      // Lets the progress bar draw and Cancel be heard.
      await new Promise((resolve) => setTimeout(resolve));
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  signal.throwIfAborted();
  return new Blob([target.buffer!], { type: output.format.mimeType });
}
