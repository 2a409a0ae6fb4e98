//! Splits OBJ and MTL text into statements.

/// Each line's keyword and the rest of it.
pub fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines
        .filter_map(|line| line.trim_ascii().split_once([' ', '\t']))
        .map(|(keyword, rest)| (keyword, rest.trim_ascii()))
}
