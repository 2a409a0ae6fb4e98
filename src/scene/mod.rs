//! The scene document: the only saved state. It changes by merge patches, whole or not at all.

mod check;

use crate::effect::{Catalogue, Effect};
use crate::error::{Error, Result};
use crate::json::Json;
use crate::table::Table;
use crate::text::names;
use check::Checker;
use std::cell::RefCell;
use std::rc::Rc;

pub const VERSION: f64 = 1.0;
const MOST_OBJECTS: usize = 100_000;
const MOST_MAPS: usize = 32;
const MOST_OUTLIVED: usize = 4096;
const MOST_BYTES: usize = 32 << 20;

/// When an effect shows.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Always,
    Hover,
    Selected,
    Active,
    HoverPart,
    Never,
}

const WHENS: [(&str, When); 6] = [
    ("always", When::Always),
    ("hover", When::Hover),
    ("selected", When::Selected),
    ("active", When::Active),
    ("hoverPart", When::HoverPart),
    ("never", When::Never),
];

impl When {
    pub fn of(effect: &Json) -> When {
        let name = effect.get("when").text();
        WHENS.iter().find(|entry| Some(entry.0) == name).map_or(When::Always, |entry| entry.1)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Any fault refuses the whole patch.
    Patch,
    /// Likewise, but values that a custom effect no longer takes are kept: they outlive edits to its source.
    File,
    /// A bad entry is dropped with a warning.
    Link,
}

pub struct Object {
    pub name: String,
    pub json: Json,
}

#[derive(Clone)]
pub struct CustomEffect {
    pub id: String,
    /// Its schema, or why it has none. A source that is being typed stays in the document either way.
    pub effect: Result<Rc<Effect>>,
}

pub struct Scene {
    pub catalogue: Catalogue,
    /// The document without its objects.
    pub settings: Json,
    pub objects: Table<Object>,
    pub custom: Vec<CustomEffect>,
    /// The names of values that the document may hold for fields which custom effects no longer have.
    outlived: RefCell<Vec<String>>,
    object_bytes: usize,
}

/// An object that a patch touched.
pub struct Change {
    pub slot: usize,
    /// Nothing but its position or rotation was set.
    pub moved_only: bool,
    /// Its position or rotation was set.
    pub placed: bool,
}

pub struct Applied {
    pub inverse: Json,
    /// Removals first, as a new object may take a removed one's slot.
    pub removed: Vec<usize>,
    pub changed: Vec<Change>,
}

impl Default for Scene {
    fn default() -> Scene {
        Scene {
            catalogue: Catalogue::default(),
            settings: Json::map([("version", VERSION.into())]),
            objects: Table::default(),
            custom: Vec::new(),
            outlived: RefCell::default(),
            object_bytes: 0,
        }
    }
}

fn check_bytes(bytes: usize) -> Result {
    if bytes > MOST_BYTES {
        return Err(Error::limit("32 MB for a scene", "Give large files as assets or URLs"));
    }
    Ok(())
}

impl Scene {
    pub fn find(&self, name: &str) -> Result<usize> {
        let unknown = || Error::unknown("object", name, &names(self.objects.iter().map(|entry| &entry.1.name)));
        self.objects.find(name.as_bytes()).ok_or_else(|| unknown().under(name).under("objects"))
    }

    pub fn to_json(&self) -> Json {
        let mut entries = self.settings.entries().to_vec();
        let objects = self.objects.iter().map(|(_, object)| (object.name.clone(), object.json.clone()));
        entries.push(("objects".into(), Json::Map(objects.collect())));
        Json::Map(entries)
    }

    /// Checks a patch, and returns the warnings. A link's bad entries are taken out of it.
    pub fn check(&self, patch: &mut Json, mode: Mode) -> Result<Vec<Error>> {
        let changes = patch.get("objects").entries();
        let mut count = self.objects.count();
        // Far from the limit, there is no need to look each name up.
        for (name, change) in if count + changes.len() > MOST_OBJECTS { changes } else { &[] } {
            count += usize::from(!change.is_null());
            count -= usize::from(self.objects.find(name.as_bytes()).is_some());
        }
        if count > MOST_OBJECTS {
            return Err(Error::limit("100,000 objects", "Use fewer").under("objects"));
        }
        check_bytes(patch.size())?;
        let mut checker = Checker { scene: self, custom: self.custom_after(patch), mode, warnings: Vec::new() };
        checker.document(patch)?;
        Ok(checker.warnings)
    }

    fn has_outlived(&self, name: &str) -> bool {
        let names = self.outlived.borrow();
        names.len() == MOST_OUTLIVED || names.iter().any(|known| known == name)
    }

    fn outlive(&self, name: &str) {
        if !self.has_outlived(name) {
            self.outlived.borrow_mut().push(name.into());
        }
    }

    /// Whether the document is within its size.
    pub fn check_size(&self) -> Result {
        if self.settings.get("maps").entries().len() > MOST_MAPS {
            return Err(Error::limit("32 painted maps", "Use fewer").under("maps"));
        }
        check_bytes(self.object_bytes + self.settings.size())
    }

    /// The custom effects as they will be after a patch.
    fn custom_after(&self, patch: &Json) -> Vec<CustomEffect> {
        let mut custom = self.custom.clone();
        let changes = patch.get("customEffects");
        let cleared = changes.is_null() && patch.has("customEffects");
        for edited in custom.iter().filter(|effect| cleared || changes.has(&effect.id)) {
            edited.effect.iter().flat_map(|effect| &effect.params).for_each(|param| self.outlive(&param.name));
        }
        custom.retain(|effect| !cleared && !changes.has(&effect.id));
        for (id, source) in changes.entries() {
            // One past the limit is enough to be refused.
            if let Some(source) = source.text().filter(|_| custom.len() <= check::MOST_CUSTOM_EFFECTS) {
                let place = custom.partition_point(|effect| effect.id < *id);
                custom
                    .insert(place, CustomEffect { id: id.clone(), effect: Effect::parse_custom(source).map(Rc::new) });
            }
        }
        custom
    }

    /// Applies a patch that has been checked, or the inverse of one. It takes the objects out of the patch.
    pub fn apply(&mut self, patch: &mut Json) -> Applied {
        let mut applied = Applied { inverse: Json::Null, removed: Vec::new(), changed: Vec::new() };
        let settings = patch.entries().iter().filter(|entry| !["objects", "version"].contains(&entry.0.as_str()));
        applied.inverse = self.settings.merge(&Json::Map(settings.cloned().collect()));
        if patch.has("customEffects") {
            self.custom = self.custom_after(patch);
        }
        if let (Json::Map(entries), Json::Map(inverse)) = (patch, &mut applied.inverse)
            && let Some((key, objects)) = entries.iter_mut().find(|entry| entry.0 == "objects")
        {
            let mut changes = match objects {
                Json::Map(changes) => std::mem::take(changes),
                _ => self.objects.iter().map(|(_, object)| (object.name.clone(), Json::Null)).collect(),
            };
            (applied.removed, applied.changed) = self.exchange_objects(&mut changes);
            inverse.push((key.clone(), Json::Map(changes)));
        }
        applied
    }

    /// Turns the changes into their inverse, and gives the slots removed and the objects changed.
    fn exchange_objects(&mut self, changes: &mut [(String, Json)]) -> (Vec<usize>, Vec<Change>) {
        let (mut removed, mut changed) = (Vec::new(), Vec::with_capacity(changes.len()));
        let is_removal: Vec<bool> = changes.iter().map(|change| change.1.is_null()).collect();
        for (name, change) in changes.iter_mut().filter(|change| change.1.is_null()) {
            removed.extend(self.objects.find(name.as_bytes()));
            if let Some(object) = self.objects.remove(name.as_bytes()) {
                self.object_bytes -= name.len() + object.json.size();
                *change = object.json;
            }
        }
        for ((name, change), _) in changes.iter_mut().zip(is_removal).filter(|entry| !entry.1) {
            let slot = self.objects.find(name.as_bytes()).unwrap_or_else(|| {
                self.object_bytes += name.len() + Json::Null.size();
                self.objects.insert(name.as_bytes(), Object { name: name.clone(), json: Json::Null })
            });
            let placing = usize::from(change.has("position")) + usize::from(change.has("rotation"));
            changed.push(Change { slot, moved_only: placing == change.entries().len(), placed: placing > 0 });
            let json = &mut self.objects[slot].json;
            self.object_bytes -= json.size();
            json.exchange(change);
            self.object_bytes += json.size();
        }
        // Undone last to first, each object gets back its slot, and so its place in the document.
        changes.reverse();
        (removed, changed)
    }
}
