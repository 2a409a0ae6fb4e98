//! The order in which surfaces are drawn.

/// When in the frame a surface is drawn. Of several effects on it, the latest layer wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    #[default]
    Opaque,
    Blend,
    Water,
    Glass,
    Haze,
}

impl Layer {
    /// As `@layer` writes them.
    pub const NAMES: [(&str, Layer); 5] = [
        ("opaque", Layer::Opaque),
        ("blend", Layer::Blend),
        ("water", Layer::Water),
        ("glass", Layer::Glass),
        ("haze", Layer::Haze),
    ];

    pub fn writes_depth(self) -> bool {
        matches!(self, Layer::Opaque | Layer::Water | Layer::Glass)
    }
}
