//! The package's scene and result types are written from the Rust ones. After a change to those, run
//! `UPDATE_TYPES=1 cargo test --test typescript`.

use shaderyard::{assets, effect, error, frame, render, scene, world};
use ts_rs::{Config, TS};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/lib/core-types.ts");

/// What depends on the effects' WGSL, and so has no Rust type.
const HEADER: &str = r#"// Written by tests/typescript.rs from the core's Rust types. Edit those, not this file.
import type { BuiltInEffects, BuiltInImage, BuiltInModel, Camera, Material, Sun } from "./generated/effects.ts";
import type { Color, Source, Vec2, Vec3 } from "./values.ts";

export type EffectValues<Id extends string> = Applied &
  (Id extends keyof BuiltInEffects ? BuiltInEffects[Id] : Record<string, unknown>);

export type Effects = { [Id in keyof BuiltInEffects]?: EffectValues<Id> } & { [custom: string]: object | undefined };
"#;

fn declare<T: TS>() -> String {
    format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()))
}

macro_rules! declarations {
    ($($name:ty),+ $(,)?) => { [HEADER.to_owned(), $(declare::<$name>()),+].concat() };
}

#[test]
fn the_packages_types_match_the_cores() {
    let expected = declarations![
        scene::Document,
        scene::SceneObject,
        scene::Part,
        scene::EffectSettings,
        scene::When,
        scene::Animation,
        scene::ClipSettings,
        scene::PaintedMap,
        scene::MapKind,
        effect::Effect,
        effect::Kind,
        effect::Param,
        effect::ParamType,
        assets::Bounds,
        assets::ModelInfo,
        assets::PartInfo,
        assets::PartKind,
        world::Inspection,
        world::Projection,
        world::PrimitiveInfo,
        world::HitReport,
        world::Event,
        world::Change,
        world::ChangeSource,
        world::AssetKey,
        world::AssetKind,
        frame::DebugView,
        render::Stats,
        render::CompileFailure,
        render::CompilerMessage,
        render::GpuError,
        error::ErrorReport,
        error::Code,
    ];
    let expected: String = expected.lines().map(|line| format!("{}\n", line.trim_end())).collect();
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(PATH, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(PATH).unwrap(), expected);
}
