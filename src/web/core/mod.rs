//! The core's bindings. Every method is synchronous and calls no listener: events wait in a queue, and what waits for
//! the GPU gives a promise. A thrown error is an `ErrorReport`.

mod canvas;
mod convert;
mod gpu;
mod heap;
mod image;
mod scene;
mod schemas;

#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
import type {
  CompileFailure, CoreEvent, DrawStats, GpuError, Hit, Inspection, PrimitiveInfo, Projection, Schema
} from "../core-types.ts";
"#;
