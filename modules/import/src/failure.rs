//! Why an import stopped, and what it has to say when it went on.

pub type Result<T> = std::result::Result<T, Failure>;

/// Messages give the cause and the remedy. The caller puts the file's name before them.
#[derive(Debug)]
pub enum Failure {
    Bad(String),
    Limit(String),
    /// Run the import again with these side files.
    Needs(Vec<Need>),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub uri: String,
    pub image: bool,
    pub optional: bool,
}

impl Failure {
    pub(crate) fn damaged(cause: impl std::fmt::Display) -> Failure {
        Failure::Bad(format!("The file is damaged: {cause}. Export it again."))
    }

    pub(crate) fn cut_off(what: &str, found: usize, promised: usize) -> Failure {
        Failure::Bad(format!("{what} is cut off: it has {found} of its {promised} bytes. Download or export it again."))
    }

    /// Says where in the file the fault lies.
    pub(crate) fn within(self, place: &str) -> Failure {
        match self {
            Failure::Bad(message) => Failure::Bad(format!("{message} The fault is in {place}.")),
            other => other,
        }
    }
}

/// Each warning once, and few enough to read.
#[derive(Default)]
pub(crate) struct Warnings(pub Vec<String>);

impl Warnings {
    const MOST: usize = 24;

    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.0.len() < Self::MOST && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn points_and_lines(&mut self) {
        self.add("Its points and lines are left out: only triangles are drawn. Convert them to a mesh to see them.");
    }
}
