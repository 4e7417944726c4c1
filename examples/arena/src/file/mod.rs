//! A user's own level, from an OBJ, glTF or GLB file.

mod gltf;
mod mesh;
mod obj;
mod spawn;

use crate::Level;
use mesh::Mesh;
use rapier3d::prelude::*;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The largest file that is read, in bytes.
pub const MOST_BYTES: u64 = 256 << 20;
/// The most triangles in a level.
pub const MOST_TRIANGLES: usize = 4_000_000;
/// How far from the origin a level may reach, in metres. Further out, `f32` positions are too coarse
/// for a 1 cm skin.
pub const FURTHEST: f64 = 32_000.0;

/// The environment variable that names a folder of level files for the tests and benchmarks.
pub const LEVELS_VARIABLE: &str = "SUREFOOT_LEVELS";

/// Why a level file cannot be used.
#[derive(Debug)]
pub struct FileError {
    /// The file at fault.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

impl FileError {
    fn at(path: &Path) -> impl Fn(String) -> Self {
        move |cause| Self { path: path.into(), cause }
    }
}

impl std::fmt::Display for FileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for FileError {}

/// How to read a level file.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Import {
    /// Metres per unit of the level file
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_scale, requires = "level")]
    pub scale: f64,
    /// The level file has Z up, not Y
    #[arg(long, requires = "level")]
    pub z_up: bool,
    /// Where the feet start, in metres with Y up [default: the lines of FILE's .spawn file, or else
    /// a floor with headroom]
    #[arg(long, value_name = "X,Y,Z", value_parser = spawn::parse, allow_hyphen_values = true, requires = "level")]
    pub spawn: Option<Vector>,
    /// Load a file's meshes even if it has an extension or a surface that is not read, and may change them
    #[arg(long, requires = "level")]
    pub ignore_unsupported: bool,
}

impl Default for Import {
    fn default() -> Self {
        Self { scale: 1.0, z_up: false, spawn: None, ignore_unsupported: false }
    }
}

fn parse_scale(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|it| is_scale(*it))
        .ok_or_else(|| "expected a number above zero".into())
}

fn is_scale(scale: f64) -> bool {
    scale.is_finite() && scale > 0.0
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads a level as one fixed triangle mesh, with at least one spawn.
pub fn load(path: &Path, import: &Import) -> Result<Level, FileError> {
    let mesh = match extension(path).as_str() {
        _ if !is_scale(import.scale) => Err("the scale must be a number above zero".into()),
        "obj" => read(path).and_then(|bytes| obj::parse(&text(&bytes), import)),
        "gltf" | "glb" => read(path).and_then(|bytes| gltf::parse(&bytes, path, import)),
        _ => Err("not a level file: the name must end in .obj, .gltf or .glb".into()),
    };
    let collider =
        mesh.and_then(|mesh: Mesh| mesh.into_collider(import)).map_err(FileError::at(path))?;
    let mut level = Level::default().with(collider);
    level.spawns = spawn::choose(&level, path, import)?;
    Ok(level)
}

/// Every level file in the folder that [`LEVELS_VARIABLE`] names, by name; none if it is not set.
pub fn from_environment() -> Result<Vec<(String, Level)>, FileError> {
    std::env::var_os(LEVELS_VARIABLE).map_or(Ok(Vec::new()), |folder| load_all(Path::new(&folder)))
}

fn load_all(folder: &Path) -> Result<Vec<(String, Level)>, FileError> {
    list(folder)?.iter().map(|path| Ok((name(path), load(path, &Import::default())?))).collect()
}

/// The checkout. Cargo runs a test or a benchmark in its own package's folder, and a user gives paths from here.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// As [`from_environment`], from [`ROOT`], for a test that is pointless without them.
///
/// # Panics
/// If there are none, or one cannot be read.
pub fn for_a_test() -> Vec<(String, Level)> {
    let folder =
        std::env::var_os(LEVELS_VARIABLE).unwrap_or_else(|| panic!("{LEVELS_VARIABLE} is not set"));
    load_all(&Path::new(ROOT).join(folder)).unwrap_or_else(|error| panic!("{error}"))
}

/// The level files in `folder`, in order. There is at least one.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries =
        std::fs::read_dir(folder).map_err(|error| FileError::at(folder)(error.to_string()))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| ["obj", "gltf", "glb"].contains(&extension(path).as_str()));
    paths.sort();
    if paths.is_empty() {
        return Err(FileError::at(folder)("the folder holds no .obj, .gltf or .glb file".into()));
    }
    Ok(paths)
}

/// What to call the level in `path`.
pub fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = std::fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("not a regular file".into());
    } else if metadata.len() > MOST_BYTES {
        return Err(format!("the file is over the limit of {} MiB", MOST_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.is_empty() { Err("the file is empty".into()) } else { Ok(bytes) }
}

/// Text in the encoding that its byte-order mark names, or UTF-8, with `\n` for every line end.
fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
