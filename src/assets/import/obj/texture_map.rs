//! A map statement of an .mtl file: a file's name, spaces and all, with options on either side of it.

use glam::Vec2;

pub struct TextureMap {
    pub uri: String,
    pub scale: Vec2,
    pub offset: Vec2,
    pub strength: f32,
    pub clamp: bool,
}

/// The options whose value is one word. All others take numbers.
const WORD_OPTIONS: [&str; 7] = ["-blendu", "-blendv", "-cc", "-clamp", "-colorspace", "-imfchan", "-type"];
/// More words than a name and every option take. It bounds the search for the name's end, which is quadratic.
const MAX_WORDS: usize = 256;

pub fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|value: &f32| value.is_finite())
}

/// Splits off the option that `text` starts with: its name, its values, and what follows.
fn option(text: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (name, mut rest) = word(text).filter(|(name, _)| name.len() > 1 && name.starts_with('-'))?;
    let takes_word = WORD_OPTIONS.contains(&name);
    let mut values = Vec::new();
    while values.len() < if takes_word { 1 } else { 3 }
        && let Some((value, after)) = word(rest).filter(|(value, _)| takes_word || number(value).is_some())
    {
        values.push(value);
        rest = after;
    }
    (!values.is_empty()).then_some((name, values, rest))
}

fn word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (!word.is_empty()).then_some((word, rest.trim_ascii_start()))
}

fn is_all_options(text: &str) -> bool {
    let rests = std::iter::successors(Some(text), |text| Some(option(text)?.2));
    rests.take(MAX_WORDS).last() == Some("")
}

impl TextureMap {
    /// `None` where it names no file.
    pub fn parse(statement: &str, folder: &str) -> Option<TextureMap> {
        let mut map =
            TextureMap { uri: folder.into(), scale: Vec2::ONE, offset: Vec2::ZERO, strength: 1.0, clamp: false };
        let text = map.read_options(statement);
        let mut endings = std::iter::successors(word(text), |(_, rest)| word(rest)).map(|(_, rest)| rest);
        let trailing = endings.by_ref().take(MAX_WORDS).find(|rest| is_all_options(rest))?;
        map.read_options(trailing);
        map.uri += text[..text.len() - trailing.len()].trim_ascii_end().trim_matches('"');
        Some(map)
    }

    /// Gives what follows them.
    fn read_options<'a>(&mut self, mut text: &'a str) -> &'a str {
        while let Some((name, values, rest)) = option(text) {
            let value = |index: usize, default: f32| values.get(index).and_then(|word| number(word)).unwrap_or(default);
            match name {
                "-s" => self.scale = Vec2::new(value(0, 1.0), value(1, 1.0)),
                "-o" => self.offset = Vec2::new(value(0, 0.0), value(1, 0.0)),
                "-bm" => self.strength = value(0, 1.0),
                "-clamp" => self.clamp = values[0] == "on",
                _ => {}
            }
            text = rest;
        }
        text
    }
}
