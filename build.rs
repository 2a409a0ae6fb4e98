//! Minifies the shaders for `shader!`, and lists the built-in images.

#[path = "src/effect/tokens.rs"]
#[allow(dead_code, reason = "the crate uses the rest")]
mod tokens;

use std::{env, fs, io, path::Path};
use tokens::{Kind, tokens};

/// Drops comments and spare white space. Annotations stay: they are the schema.
fn minify(source: &str) -> String {
    let mut out = String::new();
    let mut spaced = false;
    for token in tokens(source) {
        match token.kind {
            Kind::Space => spaced = true,
            Kind::Comment => {
                let (marker, text) = token.text.split_at_checked(3).unwrap_or_default();
                if let ("///" | "//!", Some(start)) = (marker, text.find(" @")) {
                    // On a line of its own: after a field, it would be about that field.
                    let gap = if out.ends_with(',') { "\n" } else { "" };
                    out += &format!("{gap}{marker}{}\n", &text[start + 1..]);
                }
            }
            Kind::Word | Kind::Sign => {
                let word = |c: char| c.is_alphanumeric() || c == '_';
                let operator = |c: char| "+-*/<>=&|!".contains(c);
                let merges = |class: &dyn Fn(char) -> bool| out.ends_with(class) && token.text.starts_with(class);
                if spaced && (merges(&word) || merges(&operator)) {
                    out.push(' ');
                }
                out += token.text;
                spaced = false;
            }
        }
    }
    out
}

/// Each `fn image_NAME`, and whether its comment says `@alpha`.
fn images(source: &str) -> Vec<(&str, bool)> {
    let named = |block| {
        let (comment, rest) = str::split_once(block, "fn image_")?;
        Some((rest.split_once('(')?.0, comment.contains("@alpha")))
    };
    source.split("\n}").filter_map(named).collect()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let out = Path::new(&out);
    for folder in fs::read_dir("shaders")? {
        let folder = folder?.path();
        fs::create_dir_all(out.join(&folder))?;
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            fs::write(out.join(&path), minify(&fs::read_to_string(&path)?))?;
        }
    }
    fs::write(out.join("images.rs"), format!("&{:?}", images(&fs::read_to_string("shaders/core/images.wgsl")?)))
}
