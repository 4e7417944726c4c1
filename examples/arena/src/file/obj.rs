//! Wavefront OBJ.

use super::Import;
use super::mesh::{Mesh, Point, check_size};
use std::io::Cursor;
use tobj::{LoadError, LoadOptions};

/// Cutting a face takes time that grows with the square of its corners.
const MOST_CORNERS: usize = 10_000;
/// The sum of those squares.
const MOST_CUTTING: u64 = 10 * (MOST_CORNERS as u64).pow(2);

const FREE_FORM: &str = "a free-form surface (`surf`) is not supported; export it as polygons, or give \
                         --ignore-unsupported to load the faces alone";

pub(super) fn parse(text: &str, import: &Import) -> Result<Mesh, String> {
    let text = geometry_only(text, import)?;
    let mut reader = Cursor::new(&text);
    let loaded =
        tobj::load_obj_buf(&mut reader, &LoadOptions::default(), |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| {
        let read = &text[..reader.position() as usize];
        let (number, line) = (read.lines().count(), read.lines().last().unwrap_or_default());
        let line: String = line.chars().take(60).collect();
        match error {
            LoadError::FaceVertexOutOfBounds => "a face's vertex index is out of range".into(),
            LoadError::PositionParseError => {
                format!("line {number}: `{line}` is not three numbers; is the file truncated?")
            }
            error => format!("line {number}: `{line}`: {error}"),
        }
    })?;

    let mut mesh = Mesh::default();
    for tobj::Model { mesh: model, .. } in models {
        let vertices = model.positions.as_chunks().0.to_vec();
        let mut triangles = Vec::new();
        let mut indices = &model.indices[..];
        // tobj lists no arities when all faces are triangles.
        let mut arities = model.face_arities.iter().map(|arity| *arity as usize);
        while let Some((face, rest)) = indices.split_at_checked(arities.next().unwrap_or(3)) {
            triangulate(face, &vertices, &mut triangles);
            indices = rest;
        }
        mesh.add(vertices, triangles)?;
    }
    Ok(mesh)
}

/// Keeps positions and faces, each on the line where it ends. A collider needs nothing else, so
/// nothing else that a tool wrote can make the file fail.
fn geometry_only(text: &str, import: &Import) -> Result<String, String> {
    let mut kept = String::with_capacity(text.len());
    let (mut statement, mut faces) = (String::new(), Faces::default());
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        let continued = line.strip_suffix('\\');
        statement.extend([continued.unwrap_or(line), " "]);
        let keyword = statement.split_whitespace().next();
        // A name or a Windows path may end in a backslash too.
        if continued.is_none() || !matches!(keyword, Some("v" | "f")) {
            let words: Vec<&str> = statement.split_whitespace().collect();
            let blame = |cause| format!("line {number}: {cause}");
            match words[..] {
                ["v", ..] => kept += &words[..words.len().min(4)].join(" "),
                ["f", ref corners @ ..] => kept += &faces.take(corners).map_err(blame)?,
                ["surf", ..] if !import.ignore_unsupported => {
                    return Err(blame(FREE_FORM.into()));
                }
                _ => {}
            }
            statement.clear();
        }
        kept.push('\n');
    }
    if statement.is_empty() {
        Ok(kept)
    } else {
        Err("its last line goes on; is the file truncated?".into())
    }
}

/// What the faces so far will cost.
#[derive(Default)]
struct Faces {
    triangles: usize,
    cutting: u64,
}

impl Faces {
    /// The statement of one more, with only the indices of its vertices.
    fn take(&mut self, corners: &[&str]) -> Result<String, String> {
        let indices = corners.iter().map(|word| word.split('/').next().unwrap_or(word));
        if corners.len() < 3 {
            return Err("a face has fewer than three corners; is the file truncated?".into());
        } else if indices.clone().any(str::is_empty) {
            return Err("a corner of a face names no vertex".into());
        }
        self.triangles += corners.len() - 2;
        self.cutting += (corners.len() as u64).pow(2);
        check_size(0, self.triangles)?;
        if corners.len() > MOST_CORNERS {
            return Err(format!("a face is over the limit of {MOST_CORNERS} corners"));
        } else if self.cutting > MOST_CUTTING {
            return Err("too many faces have thousands of corners; export it as triangles".into());
        }
        Ok(["f"].into_iter().chain(indices).flat_map(|word| [word, " "]).collect())
    }
}

/// By ear clipping, since a fan folds over on a concave face. A face with no area gets a fan.
fn triangulate(face: &[u32], vertices: &[Point], triangles: &mut Vec<[u32; 3]>) {
    let corners: Vec<Point> = face.iter().map(|index| vertices[*index as usize]).collect();
    let (mut flat, mut cut) = (Vec::new(), Vec::<u32>::new());
    let finite = corners.as_flattened().iter().all(|value| value.abs() < 1e100);
    if face.len() > 3
        && finite
        && earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat)
    {
        earcut::Earcut::new().earcut(flat, &[], &mut cut);
    }
    if cut.is_empty() {
        triangles.extend(face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]));
    }
    triangles.extend(
        cut.as_chunks().0.iter().map(|ear: &[u32; 3]| ear.map(|corner| face[corner as usize])),
    );
}
