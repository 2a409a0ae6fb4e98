//! JSON values and merge patches (RFC 7386).
//!
//! The browser parses and prints JSON, so the core only needs the tree. Keys keep their order.

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Map(Vec<(String, Json)>),
}

impl Json {
    pub fn map<const N: usize>(entries: [(&str, Json); N]) -> Json {
        fn collect(entries: &mut [(&str, Json)]) -> Json {
            Json::Map(entries.iter_mut().map(|(key, value)| (key.to_string(), std::mem::take(value))).collect())
        }
        collect(&mut { entries })
    }

    pub fn numbers(values: &[f32]) -> Json {
        Json::List(values.iter().map(|&value| value.into()).collect())
    }

    pub fn texts<T: AsRef<str>>(values: &[T]) -> Json {
        Json::List(values.iter().map(|value| value.as_ref().into()).collect())
    }

    /// The value under `key`; `Null` where there is none.
    pub fn get(&self, key: &str) -> &Json {
        self.entries().iter().find(|entry| entry.0 == key).map_or(&Json::Null, |entry| &entry.1)
    }

    /// Whether `key` is there, also with `null`, which in a patch removes it.
    pub fn has(&self, key: &str) -> bool {
        self.entries().iter().any(|entry| entry.0 == key)
    }

    /// The list's item; `Null` where there is none.
    pub fn at(&self, index: usize) -> &Json {
        self.items().get(index).unwrap_or(&Json::Null)
    }

    pub fn or<'a>(&'a self, fallback: &'a Json) -> &'a Json {
        if self.is_null() { fallback } else { self }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn entries(&self) -> &[(String, Json)] {
        if let Json::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::List(items) = self { items } else { &[] }
    }

    pub fn number(&self) -> Option<f64> {
        if let Json::Number(value) = self { Some(*value) } else { None }
    }

    pub fn float(&self, default: f32) -> f32 {
        self.number().map_or(default, |value| value as f32)
    }

    pub fn flag(&self, default: bool) -> bool {
        if let Json::Bool(value) = self { *value } else { default }
    }

    pub fn text(&self) -> Option<&str> {
        if let Json::Text(text) = self { Some(text) } else { None }
    }

    /// Three numbers, or one for all three.
    pub fn vec3(&self, default: f32) -> glam::Vec3 {
        match self.items() {
            [x, y, z, ..] => glam::vec3(x.float(default), y.float(default), z.float(default)),
            _ => glam::Vec3::splat(self.float(default)),
        }
    }

    /// Applies a merge patch and returns the patch that undoes it.
    pub fn merge(&mut self, patch: &Json) -> Json {
        let mut patch = patch.clone();
        self.exchange(&mut patch);
        patch
    }

    /// Applies a merge patch by trading values with it, which copies nothing and leaves it as its own inverse.
    pub fn exchange(&mut self, patch: &mut Json) {
        let (Json::Map(entries), Json::Map(changes)) = (&mut *self, &mut *patch) else {
            patch.drop_removals();
            return std::mem::swap(self, patch);
        };
        // A patch's keys are distinct, so only the keys that were there before need searching.
        let mut known = entries.len();
        changes.retain_mut(|(key, change)| {
            match (entries[..known].iter().position(|entry| entry.0 == *key), change.is_null()) {
                (None, true) => return false,
                (Some(index), true) => {
                    known -= 1;
                    *change = entries.remove(index).1;
                }
                (Some(index), false) => entries[index].1.exchange(change),
                (None, false) => {
                    change.drop_removals();
                    entries.push((key.clone(), std::mem::take(change)));
                }
            }
            true
        });
    }

    fn drop_removals(&mut self) {
        if let Json::Map(entries) = self {
            entries.retain_mut(|(_, value)| {
                value.drop_removals();
                !value.is_null()
            });
        }
    }

    /// About how many bytes it takes as text, and never more.
    pub fn size(&self) -> usize {
        match self {
            Json::Text(text) => text.len() + 2,
            Json::List(items) => items.iter().map(|item| item.size() + 1).sum(),
            Json::Map(entries) => entries.iter().map(|(key, value)| key.len() + 4 + value.size()).sum(),
            _ => 1,
        }
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Json {
        Json::Bool(value)
    }
}

impl From<f64> for Json {
    fn from(value: f64) -> Json {
        Json::Number(value)
    }
}

impl From<f32> for Json {
    fn from(value: f32) -> Json {
        Json::Number(value.into())
    }
}

impl From<usize> for Json {
    fn from(value: usize) -> Json {
        Json::Number(value as f64)
    }
}

impl From<&str> for Json {
    fn from(value: &str) -> Json {
        Json::Text(value.into())
    }
}

impl From<glam::Vec3> for Json {
    fn from(value: glam::Vec3) -> Json {
        Json::numbers(&value.to_array())
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Json {
        value.map_or(Json::Null, Into::into)
    }
}
