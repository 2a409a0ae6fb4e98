//! What goes to an engine: images in the channel layouts of the Unity shaders that the effects follow, and tuned WGSL.

use crate::map::Texel;
use shaderyard::effect::Effect;

/// The built-in images' shader, with the noise that `flow` staggers its cycle by as one more of them.
pub fn image_shader(name: &str) -> String {
    let stagger = "fn image_stagger(uv:vec2f)->vec4f{return vec4f(flow_noise(uv));}";
    shaderyard::frame::image_shader(name) + stagger
}

/// A flow map holds its noise in alpha. One whose alpha is constant gets this.
pub fn add_noise(flow: &mut [Texel], noise: &[Texel]) {
    if flow.iter().all(|texel| texel[3] == flow[0][3]) {
        flow.iter_mut().zip(noise).for_each(|(texel, noise)| texel[3] = noise[0]);
    }
}

/// Puts the team mask into an albedo's alpha, as `teamColor` works it out: a channel of `start` or else 0, inverted or
/// not, under `paint` if there is any.
pub fn add_team_mask(albedo: &mut [Texel], start: &[Texel], channel: usize, invert: bool, paint: &[Texel]) {
    for (index, texel) in albedo.iter_mut().enumerate() {
        let kept = start.get(index).map_or(0, |start| start[channel]);
        let kept = u32::from(if invert { !kept } else { kept });
        let [value, .., coverage] = paint.get(index).map_or([0; 4], |paint| paint.map(u32::from));
        texel[3] = (value + (kept * (255 - coverage) + 127) / 255).min(255) as u8;
    }
}

/// The source with these words as its fields' defaults. Names that it lacks are passed over.
pub fn with_defaults(source: &str, defaults: &[(String, String)]) -> shaderyard::error::Result<String> {
    let mut tuned = source.to_string();
    let line_break = if source.contains("\r\n") { "\r\n" } else { "\n" };
    // From the end, so that earlier places stay true.
    for param in Effect::parse(source)?.params.iter().rev() {
        let Some((_, words)) = defaults.iter().find(|default| default.0 == param.name) else { continue };
        let [start, end] = param.default_at;
        if start < end {
            tuned.replace_range(start..end, words);
            continue;
        }
        let before = source[..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let (lead, indent) = if before.trim().is_empty() { ("", before) } else { (line_break, "") };
        tuned.insert_str(start, &[lead, "/// @default ", words, line_break, indent].concat());
    }
    Ok(tuned)
}
