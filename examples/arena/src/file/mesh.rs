//! Triangles as a file gives them, and their way into a collider.

use super::{FURTHEST, Import, MOST_TRIANGLES};
use rapier3d::prelude::*;

/// In double precision, since a file's units may be anything.
pub(super) type Point = [f64; 3];

#[derive(Default)]
pub(super) struct Mesh {
    vertices: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

pub(super) fn check_size(vertices: usize, triangles: usize) -> Result<(), String> {
    if triangles > MOST_TRIANGLES || vertices > 3 * MOST_TRIANGLES {
        return Err(format!(
            "the level is over the limit of {MOST_TRIANGLES} triangles, or three times as many vertices"
        ));
    }
    Ok(())
}

impl Mesh {
    /// Adds triangles that index into `vertices`.
    pub fn add(&mut self, vertices: Vec<Point>, triangles: Vec<[u32; 3]>) -> Result<(), String> {
        if let Some(index) =
            triangles.as_flattened().iter().find(|index| **index as usize >= vertices.len())
        {
            return Err(format!(
                "vertex index {index} is out of range: there are {} vertices",
                vertices.len()
            ));
        } else if let Some(vertex) =
            vertices.iter().find(|vertex| !vertex.iter().all(|value| value.is_finite()))
        {
            return Err(format!("the vertex {vertex:?} has a coordinate that is not finite"));
        }
        self.check_room(vertices.len(), triangles.len())?;
        let first = self.vertices.len() as u32;
        self.triangles.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        self.vertices.extend(vertices);
        Ok(())
    }

    pub fn check_room(&self, vertices: usize, triangles: usize) -> Result<(), String> {
        check_size(
            vertices.saturating_add(self.vertices.len()),
            triangles.saturating_add(self.triangles.len()),
        )
    }

    pub fn into_collider(self, import: &Import) -> Result<ColliderBuilder, String> {
        let place = |[x, y, z]: Point| {
            let point =
                if import.z_up { [x, z, -y] } else { [x, y, z] }.map(|value| value * import.scale);
            match point.iter().find(|value| value.abs() > FURTHEST) {
                Some(value) => Err(format!(
                    "a coordinate of {value:e} m is past the limit of {FURTHEST} m; is --scale right?"
                )),
                None => Ok(Vector::from_array(point.map(|value| value as Real))),
            }
        };
        let vertices = self.vertices.into_iter().map(place).collect::<Result<_, _>>()?;
        ColliderBuilder::trimesh(vertices, self.triangles)
            .map_err(|_| "the file holds no faces".into())
    }
}
