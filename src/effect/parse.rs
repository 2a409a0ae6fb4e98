//! Reads an effect's schema from its source. Whether the WGSL itself is sound is the browser's to say.

use super::annotate::{Field, lookup, read_comment};
use super::param::{Param, ParamType};
use super::schema::{Effect, Factor, HOOKS, Kind};
use super::tokens::{Token, TokenKind, line_breaks, tokens};
use crate::error::{Fault, Result, SourceFault, check_limit, check_name};
use crate::limits::Limit;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const FIELD_TYPES: [(&str, ParamType); 12] = [
    ("f32", ParamType::Number),
    ("u32", ParamType::Integer),
    ("i32", ParamType::Integer),
    ("bool", ParamType::Boolean),
    ("vec2f", ParamType::Vec2),
    ("vec3f", ParamType::Vec3),
    ("vec2<f32>", ParamType::Vec2),
    ("vec3<f32>", ParamType::Vec3),
    ("Color", ParamType::Color),
    ("Rate", ParamType::Number),
    ("Rate2", ParamType::Vec2),
    ("Image", ParamType::Image),
];

impl Effect {
    /// A user's effect: the same form as a built-in surface effect.
    pub fn parse_custom(source: &str) -> Result<Effect> {
        check_limit(Limit::EffectBytes, source.len() as u64)?;
        let effect = Effect::parse(source)?;
        if effect.kind != Kind::Surface {
            return Err(SourceFault::CustomKind.on_line(effect.line_of("@kind")));
        }
        // Code that no hook calls is most likely a misspelt hook.
        if effect.code.names.len() > 1 && !effect.has_hook() {
            return Err(SourceFault::NoHook.on_line(effect.line_of("fn ")));
        }
        Ok(effect)
    }

    pub fn parse(source: &str) -> Result<Effect> {
        let mut effect = Effect { source: source.into(), ..Effect::default() };
        effect.code.source_hash = FxBuildHasher.hash_one(source);
        let all = tokens(source);
        let mut open_brackets: Vec<Token> = Vec::new();
        let mut previous = "";
        for (index, token) in all.iter().enumerate() {
            let Token { kind, text, line } = *token;
            let is_top_level = open_brackets.is_empty();
            match (kind, text) {
                (TokenKind::Comment, _) => {
                    if let Some(text) = text.strip_prefix("//!") {
                        read_comment(&mut effect, text, None).map_err(|fault| fault.on_line(line))?;
                    }
                    continue;
                }
                (TokenKind::Space, _) => continue,
                (_, "{" | "(" | "[") => {
                    let is_declared = effect.code.names.last().is_some_and(|name| name == previous);
                    if is_top_level && previous == "Params" && is_declared {
                        effect.read_fields(source, &all[index + 1..])?;
                    }
                    open_brackets.push(*token);
                }
                (_, "}" | ")" | "]") => close_bracket(open_brackets.pop(), token)?,
                (TokenKind::Sign, _) if text.len() > 1 => {
                    return Err(SourceFault::NeverClosed("/*".into()).on_line(line));
                }
                (_, "<" | "private" | ">") if previous == "var" => continue,
                _ => {
                    if is_top_level {
                        effect.read_top_level(previous, token).map_err(|fault| fault.on_line(line))?;
                    }
                    effect.note_use(text);
                }
            }
            previous = text;
        }
        if let Some(last) = open_brackets.pop() {
            return Err(SourceFault::NeverClosed(last.text.into()).on_line(last.line));
        }
        if effect.params.is_empty() {
            return Err(SourceFault::NoParams.on_line(effect.line_of("Params")));
        }
        effect.code.moves_vertices = effect.declares("vertex");
        effect.check_references()?;
        effect.lay_out_record();
        Ok(effect)
    }

    /// Collects the names that the effect declares, and refuses what only a whole shader may have.
    fn read_top_level(&mut self, previous: &str, token: &Token) -> std::result::Result<(), SourceFault> {
        match (previous, token.text) {
            (_, "must_use") => {}
            ("@", _) | ("var", "uniform" | "storage") => return Err(SourceFault::Binding),
            (_, "override" | "enable" | "requires" | "diagnostic") => {
                return Err(SourceFault::Directive(token.text.into()));
            }
            ("struct" | "const" | "alias" | "var", name) if HOOKS.contains(&name) => {
                return Err(SourceFault::HookName(name.into()));
            }
            ("fn" | "struct" | "const" | "alias" | "var", name) if token.kind == TokenKind::Word => {
                self.code.names.push(name.into());
            }
            _ => {}
        }
        Ok(())
    }

    /// Some names in the code decide which passes and copies the effect needs.
    fn note_use(&mut self, name: &str) {
        let code = &mut self.code;
        match name {
            "coverage" | "discard" | "cut" => code.cuts_holes = true,
            "scene_color" => (code.reads_color, code.reads_depth) = (true, true),
            "scene_depth" | "scene_depth_at_uv" | "scene_pixel" => code.reads_depth = true,
            "clock" => code.reads_clock = true,
            "frame" | "view" | "face_camera" | "view_depth" | "depth_beside" | "displaced" | "air_clarity"
            | "display" | "in_sharp_shadows" | "shadow_blur" => code.reads_view = true,
            "travelled" => code.reads_travel = true,
            _ => {}
        }
    }

    /// The first line with this text; else the first.
    fn line_of(&self, text: &str) -> usize {
        line_breaks(&self.source[..self.source.find(text).unwrap_or(0)]) + 1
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
                        let param = self.read_declaration(&code).map_err(|fault| fault.on_line(first.line))?;
                        self.read_field(source, param, first, &comments)?;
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

    /// Reads `name: type`.
    fn read_declaration(&self, code: &[Token]) -> std::result::Result<Param, Fault> {
        let [written, Token { text: ":", .. }, ty @ ..] = code else { return Err(SourceFault::BadField.into()) };
        if ty.iter().any(|token| [":", ";"].contains(&token.text)) {
            return Err(SourceFault::MissingComma.into());
        }
        check_limit(Limit::EffectFields, self.params.len() as u64 + 1)?;
        // A name that WGSL reserves, such as `loop`, is written with an underscore after it.
        let name = written.text.strip_suffix('_').unwrap_or(written.text);
        if ["when", "parts"].contains(&name) || self.param(name).is_some() {
            return Err(SourceFault::NameTaken(name.into()).into());
        }
        let wgsl_type: String = ty.iter().map(|token| token.text).collect();
        let ty = lookup("type", &FIELD_TYPES, &wgsl_type)?;
        Ok(Param { name: name.into(), ty, rate: wgsl_type.starts_with("Rate"), wgsl_type, ..Param::default() })
    }

    /// Adds a parameter, with what its comments say. `name` is its first token.
    fn read_field(&mut self, source: &str, param: Param, name: &Token, comments: &[Token]) -> Result {
        let mut field = Field { param, default: Vec::new() };
        let mut default_line = name.line;
        for comment in comments {
            // A row of slashes is a rule. Two slashes will do for a comment that starts with an annotation.
            let text = comment.text.trim_start_matches('/');
            let slashes = comment.text.len() - text.len();
            if slashes == 3 || slashes == 2 && text.trim_ascii_start().starts_with('@') {
                let had_default = !field.default.is_empty();
                read_comment(self, text, Some(&mut field)).map_err(|fault| fault.on_line(comment.line))?;
                if !had_default && !field.default.is_empty() {
                    default_line = comment.line;
                }
            }
        }
        let offset = |text: &str| text.as_ptr().addr() - source.as_ptr().addr();
        field.param.default_span = match field.default.first().zip(field.default.last()) {
            Some((first, last)) => offset(first)..offset(last) + last.len(),
            None => offset(name.text)..offset(name.text),
        };
        self.params.push(field.finish().map_err(|fault| fault.on_line(default_line))?);
        Ok(())
    }

    /// The parameters that annotations name must exist.
    fn check_references(&self) -> Result {
        let in_reach = self.code.reach.iter().flatten().filter_map(|factor| match factor {
            Factor::Named(name) if name != "size" => Some((name, "@reach")),
            _ => None,
        });
        let switches = [(&self.code.casts, "@casts"), (&self.code.stops, "@stops")];
        let switches = switches.into_iter().filter_map(|(name, key)| Some((name.as_ref()?, key)));
        for (name, key) in in_reach.chain(switches) {
            check_name("parameter", name, &self.param_names()).map_err(|fault| fault.on_line(self.line_of(key)))?;
        }
        Ok(())
    }

    /// Two words for the effect's weights, then the plain values in order, then a row for each rate.
    fn lay_out_record(&mut self) {
        let mut word: usize = 2;
        for (rate, width) in [(false, 1), (true, 4)] {
            for param in self.params.iter_mut().filter(|param| param.rate == rate) {
                param.word = word;
                word += param.component_count() * width;
            }
            word = word.next_multiple_of(4);
        }
        self.code.rows = word / 4;
    }
}

fn close_bracket(opening: Option<Token>, closing: &Token) -> Result {
    let Some(opening) = opening else {
        return Err(SourceFault::ClosesNothing(closing.text.into()).on_line(closing.line));
    };
    match (opening.text, closing.text) {
        ("{", "}") | ("(", ")") | ("[", "]") => Ok(()),
        ("{", _) => Err(SourceFault::NeverOpened(closing.text.into()).on_line(closing.line)),
        _ => Err(SourceFault::NeverClosed(opening.text.into()).on_line(opening.line)),
    }
}
