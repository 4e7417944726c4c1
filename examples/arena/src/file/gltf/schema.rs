//! The parts of a glTF document that bear on geometry. The rest is never parsed, so no material,
//! camera or animation can make a file fail.

use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// A count, an offset or an index. glTF allows `4.0` and `1e3` for those.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        if value >= 0.0 && value.fract() == 0.0 {
            Ok(Self(value as usize))
        } else {
            Err(format!("{value} is not a whole number"))
        }
    }
}

/// An index into the document's list of `T`.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T> {
    index: Whole,
    #[serde(skip)]
    kind: PhantomData<T>,
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> Id<T> {
    pub fn new(index: usize) -> Self {
        Self { index: Whole(index), kind: PhantomData }
    }

    pub fn index(self) -> usize {
        self.index.0
    }
}

impl<T: Listed> Id<T> {
    pub fn of(self, list: &[T]) -> Result<&T, String> {
        list.get(self.index()).ok_or_else(|| format!("{self} is out of range"))
    }

    /// Puts its name before a cause.
    pub fn blame(self) -> impl Fn(String) -> String {
        move |cause| format!("{self}: {cause}")
    }
}

/// As in "accessor 7".
impl<T: Listed> std::fmt::Display for Id<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", T::NAME, self.index())
    }
}

/// What a document has a list of.
pub trait Listed {
    /// The specification's word for one.
    const NAME: &str;
}

macro_rules! listed {
    ($($kind:ty: $name:literal),*) => { $(impl Listed for $kind { const NAME: &str = $name; })* };
}

listed!(Scene: "scene", Node: "node", Mesh: "mesh", Skin: "skin", Accessor: "accessor", View: "bufferView", Buffer: "buffer");

/// What must be understood before the rest can be.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Preamble {
    pub asset: Asset,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub scene: Option<Id<Scene>>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Id<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    pub children: Vec<Id<Node>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Id<Mesh>>,
    pub skin: Option<Id<Skin>>,
    pub weights: Option<Vec<f64>>,
    /// From glTF 2.1.
    pub visible: Option<bool>,
    /// From glTF 2.1: a whole other file.
    pub external_asset: Option<IgnoredAny>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

/// Accessors, by what they hold.
pub type Attributes = BTreeMap<String, Id<Accessor>>;

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Id<Accessor>>,
    pub mode: Mode,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "Whole")]
pub enum Mode {
    PointsOrLines,
    #[default]
    Triangles,
    Strip,
    Fan,
}

impl TryFrom<Whole> for Mode {
    type Error = String;

    fn try_from(Whole(code): Whole) -> Result<Self, String> {
        match code {
            0..=3 => Ok(Self::PointsOrLines),
            4 => Ok(Self::Triangles),
            5 => Ok(Self::Strip),
            6 => Ok(Self::Fan),
            _ => Err(format!("there is no mode {code}")),
        }
    }
}

#[derive(Default, Deserialize)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: Id<View>,
    /// The id of each attribute in the stream.
    pub attributes: BTreeMap<String, Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<Id<Node>>,
    pub inverse_bind_matrices: Option<Id<Accessor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Id<View>>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Id<View>,
    #[serde(default)]
    pub byte_offset: Whole,
    /// Only for the indices.
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Id<Buffer>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    /// Zero, which some exporters write, means none.
    #[serde(default)]
    pub byte_stride: Whole,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: Id<Buffer>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
}
