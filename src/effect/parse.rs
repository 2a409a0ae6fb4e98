//! Reads an effect's schema from its source. Whether the WGSL itself is sound is the browser's to say.

use super::annotate::{Field, lookup};
use super::param::decimal;
use super::tokens::{Kind as TokenKind, Token, tokens};
use super::{Effect, HOOKS, Kind, Param, Type};
use crate::error::{Error, Result};
use crate::json::Json;
use crate::table;

const LARGEST_SOURCE: usize = 64 << 10;
/// WGSL allows a call 255 arguments, and the loader passes one a field.
const MOST_FIELDS: usize = 250;

const FIELD_TYPES: [(&str, Type); 12] = [
    ("f32", Type::Number),
    ("u32", Type::Integer),
    ("i32", Type::Integer),
    ("bool", Type::Boolean),
    ("vec2f", Type::Vec2),
    ("vec3f", Type::Vec3),
    ("vec2<f32>", Type::Vec2),
    ("vec3<f32>", Type::Vec3),
    ("Color", Type::Color),
    ("Rate", Type::Number),
    ("Rate2", Type::Vec2),
    ("Image", Type::Image),
];

/// Puts an error on a line, unless it has one.
fn at_line(mut error: Box<Error>, line: usize) -> Box<Error> {
    error.code = "shader";
    if error.line == 0 {
        error.line = line;
    }
    error
}

fn fault<T>(line: usize, message: &[&str]) -> Result<T> {
    Err(at_line(Error::invalid(message), line))
}

impl Effect {
    /// A user's effect: the same form as a built-in surface effect.
    pub fn parse_custom(source: &str) -> Result<Effect> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::limit("64 KB for a custom effect", "Shorten its source"));
        }
        let effect = Effect::parse(source)?;
        if effect.kind != Kind::Surface {
            return fault(effect.line_of("@kind"), &["Only surface effects can be custom. Remove @kind."]);
        }
        // Code that no hook calls is most likely a misspelt hook.
        if effect.names.len() > 1 && !HOOKS.iter().any(|hook| effect.declares(hook)) {
            return fault(effect.line_of("fn "), &["An effect needs a function named vertex, uv, surface or finish."]);
        }
        Ok(effect)
    }

    pub fn parse(source: &str) -> Result<Effect> {
        let hash = table::hash(source.as_bytes());
        let mut effect = Effect { source: source.into(), hash, ..Effect::default() };
        let all = tokens(source);
        let mut open: Vec<Token> = Vec::new();
        let mut previous = "";
        for (index, token) in all.iter().enumerate() {
            let Token { kind, text, line } = *token;
            let is_top = open.is_empty();
            match (kind, text) {
                (TokenKind::Comment, _) => {
                    if let Some(text) = text.strip_prefix("//!") {
                        effect.read_comment(text, None).map_err(|error| at_line(error, line))?;
                    }
                    continue;
                }
                (TokenKind::Space, _) => continue,
                (_, "{" | "(" | "[") => {
                    if is_top && previous == "Params" && effect.names.last().is_some_and(|name| name == previous) {
                        effect.read_fields(source, &all[index + 1..])?;
                    }
                    open.push(*token);
                }
                (_, "}" | ")" | "]") => match open.pop() {
                    None => return fault(line, &["This ", text, " closes nothing. Remove it."]),
                    Some(last) if matches!((last.text, text), ("{", "}") | ("(", ")") | ("[", "]")) => {}
                    Some(last) if last.text == "{" => return fault(line, &["This ", text, " was never opened."]),
                    Some(last) => return never_closed(last),
                },
                (TokenKind::Sign, _) if text.len() > 1 => return never_closed(Token { text: "/*", ..*token }),
                (_, "must_use") => {}
                _ if is_top && (previous == "@" || previous == "var" && ["uniform", "storage"].contains(&text)) => {
                    return fault(line, &["An effect has no bindings or entry points. Add a field to Params."]);
                }
                (_, "override" | "enable" | "requires" | "diagnostic") if is_top => {
                    return fault(line, &["An effect is part of a larger shader. Remove `", text, "`."]);
                }
                (_, "<" | "private" | ">") if previous == "var" => continue,
                (TokenKind::Word, name) => {
                    if is_top && ["fn", "struct", "const", "alias", "var"].contains(&previous) {
                        if previous != "fn" && HOOKS.contains(&name) {
                            return fault(line, &["\"", name, "\" is the name of a hook. Choose another."]);
                        }
                        effect.names.push(name.into());
                    }
                    effect.cuts |= ["coverage", "discard", "cut"].contains(&name);
                    effect.needs_pixels |=
                        ["dpd", "fwidth", "textureSample"].iter().any(|start| name.starts_with(start));
                    effect.reads_color |= name == "scene_color";
                    effect.reads_depth |= ["scene_color", "scene_depth", "scene_pixel"].contains(&name);
                    effect.reads_clock |= name == "clock";
                    effect.reads_travel |= name == "travelled";
                }
                _ => {}
            }
            previous = text;
        }
        if let Some(last) = open.pop() {
            return never_closed(last);
        }
        if effect.params.is_empty() {
            return fault(effect.line_of("Params"), &["An effect needs a `struct Params` with at least one field."]);
        }
        effect.moves = effect.declares(HOOKS[0]);
        effect.check_references()?;
        effect.lay_out();
        Ok(effect)
    }

    /// The first line with this text; else the first.
    fn line_of(&self, text: &str) -> usize {
        let at = self.source.as_bytes().windows(text.len()).position(|window| window == text.as_bytes());
        super::tokens::line_breaks(&self.source[..at.unwrap_or(0)]) + 1
    }

    /// From just inside the struct's opening brace. A field's comments stand above it, or after it on its line.
    fn read_fields(&mut self, source: &str, tokens: &[Token]) -> Result {
        let mut comments: Vec<Token> = Vec::new();
        let mut code: Vec<Token> = Vec::new();
        let mut rest = tokens;
        while let [token, tail @ ..] = rest {
            rest = tail;
            match token.text {
                "," | "}" => {
                    let trailing = rest.iter().take_while(|next| next.line == token.line && !next.is_code()).count();
                    if token.text == "," {
                        comments.extend_from_slice(&rest[..trailing]);
                        rest = &rest[trailing..];
                    }
                    if let Some(first) = code.first() {
                        self.read_field(source, &code, &comments).map_err(|error| at_line(error, first.line))?;
                    }
                    if token.text == "}" {
                        break;
                    }
                    comments.clear();
                    code.clear();
                }
                _ if token.is_code() => code.push(*token),
                _ => comments.push(*token),
            }
        }
        Ok(())
    }

    fn read_field(&mut self, source: &str, code: &[Token], comments: &[Token]) -> Result {
        let [written, Token { text: ":", .. }, ty @ ..] = code else {
            return Err(Error::invalid(&["Write a field as `name: f32,`."]));
        };
        if ty.iter().any(|token| [":", ";"].contains(&token.text)) {
            return Err(Error::invalid(&["Put a comma after this field."]));
        }
        if self.params.len() == MOST_FIELDS {
            return Err(Error::limit("250 fields", "Use fewer"));
        }
        // A name that WGSL reserves, such as `loop`, is written with an underscore after it.
        let name = written.text.strip_suffix('_').unwrap_or(written.text);
        if ["when", "parts"].contains(&name) || self.param(name).is_some() {
            return Err(Error::invalid(&["The name \"", name, "\" is taken. Choose another."]));
        }
        let wgsl_type: String = ty.iter().map(|token| token.text).collect();
        let ty = lookup("type", &FIELD_TYPES, &wgsl_type)?;
        let param = Param { name: name.into(), ty, rate: wgsl_type.starts_with("Rate"), wgsl_type, ..Param::default() };
        let mut field = Field { param, default: Vec::new() };
        let mut default_line = written.line;
        for comment in comments {
            // A row of slashes is a rule. Two slashes will do for a comment that starts with an annotation.
            let text = comment.text.trim_start_matches('/');
            let slashes = comment.text.len() - text.len();
            if slashes == 3 || slashes == 2 && text.trim_ascii_start().starts_with('@') {
                let had_default = !field.default.is_empty();
                self.read_comment(text, Some(&mut field)).map_err(|error| at_line(error, comment.line))?;
                if !had_default && !field.default.is_empty() {
                    default_line = comment.line;
                }
            }
        }
        let offset = |text: &str| text.as_ptr().addr() - source.as_ptr().addr();
        field.param.default_at = match field.default[..] {
            [] => [offset(written.text); 2],
            [first, ..] => [offset(first), field.default.last().map_or(0, |last| offset(last) + last.len())],
        };
        self.params.push(field.finish().map_err(|error| at_line(error, default_line))?);
        Ok(())
    }

    fn check_references(&self) -> Result {
        let check = |name: &str, key: &str| {
            Json::from(name)
                .check_choice("parameter", &self.param_names())
                .map_err(|error| at_line(error, self.line_of(key)))
        };
        for factor in self.reach.iter().flatten().filter(|factor| *factor != "size" && decimal(factor).is_none()) {
            check(factor, "@reach")?;
        }
        for (name, key) in [(&self.casts, "@casts"), (&self.stops, "@stops")] {
            if !name.is_empty() {
                check(name, key)?;
            }
        }
        Ok(())
    }

    /// Two words for the effect's weights, then the plain values in order, then a row for each rate.
    fn lay_out(&mut self) {
        let mut word: usize = 2;
        for (rate, width) in [(false, 1), (true, 4)] {
            for param in self.params.iter_mut().filter(|param| param.rate == rate) {
                param.word = word;
                word += param.components() * width;
            }
            word = word.next_multiple_of(4);
        }
        self.rows = word / 4;
    }
}

fn never_closed<T>(opening: Token) -> Result<T> {
    fault(opening.line, &["This ", opening.text, " is never closed. Close it."])
}
