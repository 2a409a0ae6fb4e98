//! Minifies the shaders for `shader!`, and lists the built-in images.

#[path = "src/effect/tokens.rs"]
#[allow(dead_code, reason = "the crate uses the rest")]
mod tokens;

use std::collections::{HashMap, HashSet};
use std::{env, fs, io, path::Path};
use tokens::{Kind, tokens};

/// Annotations that only the playground reads, and it has the full source.
const FOR_CONTROLS: [&str; 3] = ["range", "unit", "needsMap"];
const DECLARING: [&str; 3] = ["let", "var", "const"];

/// A token that counts, and whether white space came before it.
struct Piece {
    text: String,
    spaced: bool,
}

/// Drops comments and white space. Annotations stay: they are the schema.
fn pieces(source: &str) -> Vec<Piece> {
    let (mut all, mut spaced) = (Vec::new(), false);
    for token in tokens(source) {
        let text = match (token.kind, token.text.split_at_checked(3)) {
            (Kind::Word | Kind::Sign, _) => token.text.to_owned(),
            (Kind::Comment, Some((marker @ ("///" | "//!"), text))) => {
                let needed = |annotation: &&str| !FOR_CONTROLS.iter().any(|name| annotation.starts_with(name));
                let kept: Vec<_> = text.split(" @").skip(1).filter(needed).collect();
                if kept.is_empty() { String::new() } else { format!("{marker}@{}\n", kept.join(" @")) }
            }
            _ => String::new(),
        };
        if !text.is_empty() {
            all.push(Piece { text, spaced });
        }
        spaced = matches!(token.kind, Kind::Space | Kind::Comment);
    }
    all
}

/// The module-scope names, and each function's pieces from its parameters to its end.
fn outline(pieces: &[Piece]) -> (Vec<String>, Vec<std::ops::Range<usize>>) {
    let (mut names, mut functions, mut depth, mut start) = (Vec::new(), Vec::new(), 0, None);
    for (at, piece) in pieces.iter().enumerate() {
        match piece.text.as_str() {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" => start = Some(at + 2),
            name if depth == 0 && start.is_none() => names.push(name.to_owned()),
            _ => {}
        }
        if depth == 0 && piece.text == "}" {
            functions.extend(start.take().map(|start| start..at));
        }
    }
    (names, functions)
}

/// Calls a function's parameters and locals a, b, c, …, which compresses well. One that could hide a function or a
/// module-scope name keeps its own.
fn shorten_locals(function: &mut [Piece], globals: &HashSet<String>) {
    let text = |at: usize| function.get(at).map_or("", |piece| piece.text.as_str());
    let is_name = |at: usize| at == 0 || text(at - 1) != "." && (at < 2 || text(at - 2) != "builtin");
    let mut locals: Vec<String> = Vec::new();
    for at in 1..function.len() {
        let is_called = (0..function.len()).any(|other| text(other) == text(at) && text(other + 1) == "(");
        let declared = DECLARING.contains(&text(at - 1)) || text(at + 1) == ":";
        if declared && !is_called && !globals.contains(text(at)) && !locals.iter().any(|name| name == text(at)) {
            locals.push(text(at).to_owned());
        }
    }
    let places: Vec<usize> = (0..function.len()).filter(|&at| is_name(at)).collect();
    let names = ('a'..='z').chain('A'..='Z').map(String::from).chain((0..).map(|number| format!("v{number}")));
    let short: HashMap<String, String> = locals.into_iter().zip(names.filter(|name| !globals.contains(name))).collect();
    for at in places {
        if let Some(name) = short.get(&function[at].text) {
            function[at].text.clone_from(name);
        }
    }
}

fn join(pieces: &[Piece]) -> String {
    let mut out = String::new();
    let text = |at: usize| pieces.get(at).map_or("", |piece| piece.text.as_str());
    let is_digits = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    for (at, piece) in pieces.iter().enumerate() {
        // 0.5 becomes .5, 1.0 becomes 1., and a list loses its last comma.
        let leading_zero = piece.text == "0" && text(at + 1) == "." && is_digits(text(at + 2));
        let trailing_zero = piece.text == "0" && at > 1 && text(at - 1) == "." && text(at - 2) != "0";
        if leading_zero || trailing_zero || piece.text == "," && ["}", ")"].contains(&text(at + 1)) {
            continue;
        }
        let word = |c: char| c.is_alphanumeric() || c == '_';
        let operator = |c: char| "+-*/<>=&|!".contains(c);
        let merges = |class: &dyn Fn(char) -> bool| out.ends_with(class) && piece.text.starts_with(class);
        if piece.spaced && (merges(&word) || merges(&operator)) {
            out.push(' ');
        }
        // Beside a field, annotations would be about that field.
        if piece.text.starts_with("///") && out.ends_with(',') {
            out.push('\n');
        }
        out += &piece.text;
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
    let mut files = Vec::new();
    for folder in fs::read_dir("shaders")? {
        let folder = folder?.path();
        fs::create_dir_all(out.join(&folder))?;
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            files.push((out.join(&path), pieces(&fs::read_to_string(&path)?)));
        }
    }
    let globals = files.iter().flat_map(|(_, pieces)| outline(pieces).0).collect();
    for (path, mut pieces) in files {
        for function in outline(&pieces).1 {
            shorten_locals(&mut pieces[function], &globals);
        }
        fs::write(path, join(&pieces))?;
    }
    fs::write(out.join("images.rs"), format!("&{:?}", images(&fs::read_to_string("shaders/core/images.wgsl")?)))
}
