//! Imports run one way: between the crate's folders, and between the files of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 11] =
    ["ids", "limits", "shared_struct", "error", "assets", "effect", "scene", "frame", "render", "world", "features"];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|path| path.exists())),
    }
}

/// The first name after each `prefix` in a file.
fn names_after(prefix: &str, file: &Path) -> BTreeSet<String> {
    let name = |rest: &str| rest.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
    std::fs::read_to_string(file).unwrap().split(prefix).skip(1).map(name).collect()
}

#[test]
fn a_layer_uses_only_those_below_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for file in rust_files(&Path::new("src").join(layer)) {
            for used in names_after("crate::", &file) {
                assert!(LAYERS[..=index].contains(&used.as_str()), "{} uses {used}", file.display());
            }
        }
    }
}

#[test]
fn the_renderer_knows_no_document() {
    for file in ["src/frame", "src/render"].iter().flat_map(|folder| rust_files(Path::new(folder))) {
        assert!(!names_after("crate::", &file).contains("scene"), "{}", file.display());
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_ring() {
    let siblings = |file: &Path| -> Vec<PathBuf> {
        names_after("super::", file).iter().map(|name| file.with_file_name(format!("{name}.rs"))).collect()
    };
    let mut imports: BTreeMap<_, _> =
        rust_files(Path::new("src")).into_iter().map(|file| (file.clone(), siblings(&file))).collect();
    // Files that import nothing that is left are taken away, until only rings and their users remain.
    while let Some(leaf) = imports.iter().find(|(_, used)| used.iter().all(|file| !imports.contains_key(file))) {
        imports.remove(&leaf.0.clone());
    }
    assert!(imports.is_empty(), "{:#?}", imports.keys());
}
