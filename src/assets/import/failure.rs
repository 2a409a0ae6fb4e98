//! Why an import stopped, and the warnings of one that went on.

use serde::Serialize;
use thiserror::Error;

pub type Result<T> = std::result::Result<T, Failure>;

/// Each message gives the cause and the remedy. The caller puts the file's name before it. Sizes are in bytes.
#[derive(Debug, Error)]
pub enum Failure {
    #[error("It is JSON, but not glTF. Export the model as glTF 2.0.")]
    NotGltf,
    #[error("It has no vertices, so it is not an OBJ model. Export it as glTF or OBJ.")]
    NotObj,
    #[error("It is glTF version {0}, and only 2.0 is read. Convert it, or export it as glTF 2.0.")]
    UnsupportedVersion(String),
    #[error("It requires the extension {0}, which is not supported. Export it without.")]
    UnsupportedExtension(String),
    #[error("{part} is cut off: it has {found} of its {promised} bytes. Download or export it again.")]
    CutOff { part: FilePart, found: usize, promised: usize },
    #[error("It is cut off: its JSON ends early. Download or export it again.")]
    JsonCutOff,
    #[error("The file is damaged: {0}. Export it again.")]
    Damaged(#[from] Damage),
    /// Says which mesh, material or animation holds the fault.
    #[error("{cause} The fault is in {place}.")]
    Within { place: String, cause: Box<Failure> },

    #[error(
        "It has at least {found} triangles, and the limit for a model is {} million. Simplify it or split it up.",
        *.limit as f64 / 1e6
    )]
    TooManyTriangles { found: u64, limit: u64 },
    #[error("It decodes to more than {} MB, the limit for a model. Simplify it or split it up.", .limit >> 20)]
    TooLarge { limit: u64 },
    #[error("It has over 65,536 joints and animated nodes, the limit for a model. Merge some.")]
    TooManyJoints,
    #[error("Its clips take more than {} MB, the limit for a model. Export fewer or shorter ones.", .limit >> 20)]
    ClipsTooLarge { limit: usize },

    /// Run the import again with these side files.
    #[error("It needs side files that were not supplied.")]
    Needs(Vec<Need>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    BadFile,
    Limit,
    NeedsSideFiles,
}

/// What is cut off, written as the subject of a sentence.
#[derive(Debug, Error)]
pub enum FilePart {
    #[error("It")]
    Whole,
    #[error("Its buffer {0}")]
    Buffer(usize),
    #[error("Its side file \"{0}\"")]
    SideFile(String),
}

/// A way in which a file breaks its format's rules.
#[derive(Debug, Error)]
pub enum Damage {
    #[error("its JSON does not parse ({0})")]
    Syntax(serde_json::Error),
    #[error("a chunk runs past the end of the file")]
    ChunkOverrun,
    #[error("it has no JSON chunk")]
    NoJsonChunk,
    #[error("one of its data URIs does not decode")]
    DataUri,
    #[error("an index into its {list} is missing")]
    MissingIndex { list: &'static str },
    /// `index` is as the file has it, so it may be negative or huge.
    #[error("index {index} into its {list} is out of range, as there are {count}")]
    IndexOutOfRange { list: &'static str, index: f64, count: usize },
    #[error("vertex index {index} is out of range, as there are {count}")]
    VertexOutOfRange { index: u32, count: usize },
    #[error("joint index {index} is out of range, as there are {count}")]
    JointOutOfRange { index: u16, count: usize },
    #[error("a sparse index of accessor {accessor} is out of range")]
    SparseIndexOutOfRange { accessor: usize },
    #[error("buffer {buffer} has no data")]
    EmptyBuffer { buffer: usize },
    #[error("buffer view {view} runs past the end of its buffer")]
    ViewOverrun { view: usize },
    #[error("accessor {accessor} runs past the end of its buffer view")]
    AccessorOverrun { accessor: usize },
    #[error("accessor {accessor} has the wrong type")]
    AccessorType { accessor: usize },
    #[error("an accessor has an unknown component type")]
    ComponentType,
    #[error("an attribute has fewer values than there are vertices")]
    ShortAttribute,
    #[error("a channel has fewer values than keyframes")]
    ShortChannel,
    #[error("{0} is not a finite number")]
    NotFinite(&'static str),
    #[error("a joint's matrix is not finite")]
    JointNotFinite,
    #[error("its nodes form a cycle, at or above {node}")]
    NodeCycle { node: String },
    #[error("the meshopt data of buffer view {view} does not decode")]
    Meshopt { view: usize },
    #[error("its Draco data does not decode ({0})")]
    Draco(String),
    #[error("its Draco data lacks the attribute {0}")]
    DracoAttribute(String),
    #[error("{}", .0.to_string().replace("bounds", "range"))]
    Obj(tobj::LoadError),
}

/// A side file that the importer asks for.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Need {
    pub uri: String,
    pub image: bool,
    pub optional: bool,
}

impl Failure {
    pub fn kind(&self) -> FailureKind {
        match self {
            Failure::NotGltf
            | Failure::NotObj
            | Failure::UnsupportedVersion(_)
            | Failure::UnsupportedExtension(_)
            | Failure::CutOff { .. }
            | Failure::JsonCutOff
            | Failure::Damaged(_)
            | Failure::Within { .. } => FailureKind::BadFile,
            Failure::TooManyTriangles { .. }
            | Failure::TooLarge { .. }
            | Failure::TooManyJoints
            | Failure::ClipsTooLarge { .. } => FailureKind::Limit,
            Failure::Needs(_) => FailureKind::NeedsSideFiles,
        }
    }

    /// Adds where in the file the fault lies. A limit is on the whole file, so it gets no place.
    pub(crate) fn within(self, place: &str) -> Failure {
        match self.kind() {
            FailureKind::BadFile => Failure::Within { place: place.into(), cause: Box::new(self) },
            _ => self,
        }
    }
}

/// Drops repeats, and keeps few enough warnings to read.
#[derive(Default)]
pub(crate) struct Warnings(pub Vec<String>);

impl Warnings {
    const MAX_COUNT: usize = 24;

    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.0.len() < Self::MAX_COUNT && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn points_and_lines(&mut self) {
        self.add("Its points and lines are left out: only triangles are drawn. Convert them to a mesh to see them.");
    }
}
