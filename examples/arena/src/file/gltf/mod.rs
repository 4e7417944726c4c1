//! glTF and GLB: the meshes that the default scene shows, with no animation played.

mod accessors;
mod allowance;
mod array;
mod assembly;
mod buffers;
mod draco;
mod nodes;
mod schema;
mod support;

use super::Import;
use super::mesh::Mesh;
use accessors::Accessors;
use assembly::Assembly;
use buffers::Buffers;
use nodes::Hierarchy;
use schema::{Document, Preamble};
use serde::de::DeserializeOwned;
use std::path::Path;

/// An empty object is three bytes of a file, and some hundreds once it is read.
const MOST_OBJECTS: usize = 1_000_000;

pub(super) fn parse(bytes: &[u8], path: &Path, import: &Import) -> Result<Mesh, String> {
    let (json, blob) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = super::text(json);
    if json.bytes().filter(|byte| *byte == b'{').count() > MOST_OBJECTS {
        return Err(format!("its JSON is over the limit of {MOST_OBJECTS} objects"));
    }
    let preamble: Preamble = from_json(&json)?;
    support::check_version(&preamble)?;
    let document: Document = from_json(&json)?;
    if !import.ignore_unsupported {
        support::check_extensions(&preamble)?;
        support::check_nodes(&document)?;
    }

    let hierarchy = Hierarchy::new(&document)?;
    let accessors = Accessors::new(&document, Buffers::new(&document, blob, path));
    let mut assembly = Assembly::new(&document, &hierarchy, accessors);
    for id in hierarchy.shown()? {
        assembly.add(id).map_err(id.blame())?;
    }
    Ok(assembly.mesh)
}

/// A GLB's JSON, and its binary chunk. Some exporters leave out the padding, so none is asked for.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    const TRUNCATED: &str = "the file is truncated: it is shorter than its header says";
    let word = |at: usize| {
        let four = bytes.get(at..).and_then(<[u8]>::first_chunk);
        four.map(|four| u32::from_le_bytes(*four) as usize).ok_or(TRUNCATED)
    };
    if word(4)? != 2 {
        return Err(format!("this is GLB version {}, and only version 2 is read", word(4)?));
    }
    let whole = bytes.get(..word(8)?).ok_or(TRUNCATED)?;
    let chunk = |at: usize| whole.get(at + 8..at + 8 + word(at)?).ok_or(TRUNCATED);
    let json = chunk(12)?;
    let next = 20 + json.len();
    let has_blob = whole.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((json, has_blob.then(|| chunk(next)).transpose()?))
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        if error.inner().is_data() {
            format!("not valid glTF: {error}")
        } else {
            broken(error.inner())
        }
    })?;
    reader.end().map(|()| value).map_err(|error| broken(&error))
}

fn broken(error: &serde_json::Error) -> String {
    format!("not glTF, or truncated: {error}")
}
