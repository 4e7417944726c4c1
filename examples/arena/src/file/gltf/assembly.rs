//! From a node to triangles, in the specification's order: morph, skin or instance, and place.

use super::accessors::Accessors;
use super::allowance::Allowance;
use super::array::Array;
use super::nodes::{Hierarchy, compose};
use super::schema::{Attributes, Document, Id, Mode, Node, Primitive, Skin};
use crate::file::mesh::Mesh;
use rapier3d::glamx::{DMat4, DVec3};
use std::collections::btree_map::{BTreeMap, Entry};

/// A primitive's triangles, over only the vertices that they use. Many primitives may share one long accessor.
struct Part {
    triangles: Vec<[u32; 3]>,
    points: Vec<DVec3>,
    /// The place of each point in the primitive's attributes.
    sources: Vec<usize>,
    /// The length of those.
    length: usize,
}

/// What its joints do to one vertex.
#[derive(Clone, Copy, Default)]
struct Blend {
    /// Of the weighted points, and of the weights: rounded ones do not come to one.
    sum: DVec3,
    weight: f64,
    /// Negative if they mostly mirror it.
    handedness: f64,
    is_shown: bool,
}

struct Joint {
    transform: DMat4,
    mirrors: bool,
    hides: bool,
}

impl Joint {
    fn new(transform: DMat4) -> Self {
        Self { transform, mirrors: transform.determinant() < 0.0, hides: hides(&transform) }
    }
}

impl Blend {
    fn add(&mut self, joint: &Joint, point: DVec3, weight: f64) {
        self.sum += joint.transform.transform_point3(point) * weight;
        self.weight += weight;
        self.handedness += if joint.mirrors { -weight } else { weight };
        self.is_shown |= !joint.hides;
    }
}

pub struct Assembly<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy<'a>,
    accessors: Accessors<'a>,
    steps: Allowance,
    pub mesh: Mesh,
}

impl<'a> Assembly<'a> {
    pub fn new(
        document: &'a Document,
        hierarchy: &'a Hierarchy<'a>,
        accessors: Accessors<'a>,
    ) -> Self {
        Self { document, hierarchy, accessors, steps: Allowance::of_steps(), mesh: Mesh::default() }
    }

    pub fn add(&mut self, id: Id<Node>) -> Result<(), String> {
        let document = self.document;
        let node = id.of(&document.nodes)?;
        let Some(mesh) = node.mesh.map(|mesh| mesh.of(&document.meshes)).transpose()? else {
            return Ok(());
        };
        let skin = node.skin.map(|skin| skin.of(&document.skins)).transpose()?;
        for primitive in &mesh.primitives {
            self.steps.spend(1)?;
            let Some(mut part) = self.part(primitive)? else { continue };
            self.morph(
                &mut part,
                &primitive.targets,
                node.weights.as_ref().unwrap_or(&mesh.weights),
            )?;
            // A skin's joints place a mesh, and its own node does not.
            let transform = match skin.filter(|_| primitive.attributes.contains_key("JOINTS_0")) {
                Some(skin) => self.pose(&mut part, primitive, skin).map(|()| DMat4::IDENTITY)?,
                None => self.hierarchy.transform(id)?,
            };
            match &node.extensions.instancing {
                Some(instancing) => self.place_each(&part, transform, &instancing.attributes)?,
                None => self.place(&part, transform)?,
            }
        }
        Ok(())
    }

    fn part(&mut self, primitive: &Primitive) -> Result<Option<Part>, String> {
        if primitive.mode == Mode::PointsOrLines {
            return Ok(None);
        }
        let Some(positions) = self.accessors.attribute::<3>(primitive, "POSITION")? else {
            return Ok(None);
        };
        let length = positions.len();
        let triangles = self.triangles(primitive, length)?;
        self.steps.spend(triangles.len())?;

        let mut sources: Vec<usize> =
            triangles.as_flattened().iter().map(|index| *index as usize).collect();
        sources.sort_unstable();
        sources.dedup();
        if let Some(index) = sources.last().filter(|index| **index >= length) {
            return Err(format!(
                "vertex index {index} is out of range: there are {length} vertices"
            ));
        }
        let renumber =
            |index: u32| sources.partition_point(|source| *source < index as usize) as u32;
        Ok(Some(Part {
            triangles: triangles.into_iter().map(|triangle| triangle.map(renumber)).collect(),
            points: sources.iter().map(|source| positions.at(*source).into()).collect(),
            sources,
            length,
        }))
    }

    /// Over `length` vertices. The room for them is checked before their indices are read.
    fn triangles(&mut self, primitive: &Primitive, length: usize) -> Result<Vec<[u32; 3]>, String> {
        if let Some(draco) = &primitive.extensions.draco {
            let triangles = &self.accessors.stream(draco.buffer_view)?.triangles;
            return self.mesh.check_room(0, triangles.len()).map(|()| triangles.clone());
        }
        let listed = primitive.indices.map(|id| id.of(&self.document.accessors)).transpose()?;
        let places = cut(primitive.mode, listed.map_or(length, |accessor| accessor.count.0));
        self.mesh.check_room(0, places.len())?;
        let indices = primitive.indices.map(|id| self.accessors.indices(id)).transpose()?;
        let index = |place: usize| indices.as_ref().map_or(place as u32, |all| all[place]);
        Ok(places.map(|triangle| triangle.map(index)).collect())
    }

    fn morph(
        &mut self,
        part: &mut Part,
        targets: &[Attributes],
        weights: &[f64],
    ) -> Result<(), String> {
        for (target, weight) in targets.iter().zip(weights) {
            self.steps.spend(1)?;
            let Some(id) = target.get("POSITION").filter(|_| *weight != 0.0) else { continue };
            self.steps.spend(part.points.len())?;
            let shifts = self.accessors.array::<3>(*id)?.of_length(part.length)?;
            for (point, source) in part.points.iter_mut().zip(&part.sources) {
                *point += DVec3::from(shifts.at(*source)) * *weight;
            }
        }
        Ok(())
    }

    /// Takes the points to where the skin's joints hold them, in the world.
    fn pose(&mut self, part: &mut Part, primitive: &Primitive, skin: &Skin) -> Result<(), String> {
        let unbinding =
            skin.inverse_bind_matrices.map(|id| self.accessors.array::<16>(id)).transpose()?;
        let hierarchy = self.hierarchy;
        let transform_of = |joint: usize| -> Result<DMat4, String> {
            let has_matrix = unbinding.as_ref().is_none_or(|matrices| joint < matrices.len());
            let node = skin
                .joints
                .get(joint)
                .filter(|_| has_matrix)
                .ok_or_else(|| format!("joint {joint} is out of range"))?;
            let unbind = unbinding
                .as_ref()
                .map_or(DMat4::IDENTITY, |matrices| DMat4::from_cols_array(&matrices.at(joint)));
            Ok(hierarchy.transform(*node)? * unbind)
        };
        let mut blends = vec![Blend::default(); part.points.len()];
        let mut known = BTreeMap::new();
        for set in 0.. {
            let Some(joints) =
                self.accessors.attribute::<4>(primitive, &format!("JOINTS_{set}"))?
            else {
                break;
            };
            let weights = self.accessors.attribute::<4>(primitive, &format!("WEIGHTS_{set}"))?;
            let weights = weights.ok_or_else(|| format!("JOINTS_{set} has no WEIGHTS_{set}"))?;
            let (joints, weights) =
                (joints.of_length(part.length)?, weights.of_length(part.length)?);
            self.steps.spend(1 + part.points.len())?;
            for (blend, (point, source)) in
                blends.iter_mut().zip(part.points.iter().zip(&part.sources))
            {
                let pulls = joints.at(*source).into_iter().zip(weights.at(*source));
                for (joint, weight) in pulls.filter(|(_, weight)| *weight != 0.0) {
                    let joint = match known.entry(joint as usize) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(Joint::new(transform_of(joint as usize)?)),
                    };
                    blend.add(joint, *point, weight);
                }
            }
        }
        if blends.iter().any(|blend| blend.weight == 0.0) {
            return Err("a skinned vertex has no weight on any joint".into());
        }
        part.points = blends.iter().map(|blend| blend.sum / blend.weight).collect();
        part.triangles.retain_mut(|triangle| {
            let corners = triangle.map(|index| blends[index as usize]);
            if corners.iter().map(|blend| blend.handedness).sum::<f64>() < 0.0 {
                triangle.swap(1, 2);
            }
            corners.iter().any(|blend| blend.is_shown)
        });
        if part.triangles.is_empty() {
            part.points.clear();
        }
        Ok(())
    }

    fn place_each(
        &mut self,
        part: &Part,
        transform: DMat4,
        attributes: &Attributes,
    ) -> Result<(), String> {
        // An instance may have attributes of the game's own, and no others.
        let Some(any) = attributes.values().next() else { return self.place(part, transform) };
        let count = any.of(&self.document.accessors)?.count.0;
        self.mesh.check_room(0, count.saturating_mul(part.triangles.len()))?;
        self.steps.spend(count)?;
        let translations = self.optional::<3>(attributes, "TRANSLATION", count)?;
        let rotations = self.optional::<4>(attributes, "ROTATION", count)?;
        let scales = self.optional::<3>(attributes, "SCALE", count)?;
        (0..count).try_for_each(|index| {
            let [translation, scale] =
                [&translations, &scales].map(|all| Some(all.as_ref()?.at(index)));
            let own = compose(translation, rotations.as_ref().map(|all| all.at(index)), scale);
            self.place(part, transform * own)
        })
    }

    fn optional<const N: usize>(
        &mut self,
        attributes: &Attributes,
        name: &str,
        count: usize,
    ) -> Result<Option<Array<N>>, String> {
        attributes.get(name).map(|id| self.accessors.array(*id)?.of_length(count)).transpose()
    }

    fn place(&mut self, part: &Part, transform: DMat4) -> Result<(), String> {
        if hides(&transform) {
            return Ok(());
        }
        // The search for a spawn goes by the fronts of the triangles, which a mirror would swap.
        let is_mirrored = transform.determinant() < 0.0;
        let turn = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        self.mesh.add(
            part.points.iter().map(|point| transform.transform_point3(*point).to_array()).collect(),
            part.triangles.iter().map(turn).collect(),
        )
    }
}

/// A scale of zero hides a node. Its triangles would be a point or a line to walk into.
fn hides(transform: &DMat4) -> bool {
    let [x, y, z] =
        [transform.x_axis, transform.y_axis, transform.z_axis].map(|axis| axis.truncate());
    // Between two rotations, a line keeps a width of rounding.
    let is_flat = |(a, b): (DVec3, DVec3)| {
        let trace = 1e-14 * a.length() * b.length();
        trace.is_finite() && a.cross(b).length() <= trace
    };
    [(x, y), (y, z), (z, x)].into_iter().all(is_flat)
}

/// The places of each triangle's corners, in a list of so many.
fn cut(mode: Mode, corners: usize) -> impl ExactSizeIterator<Item = [usize; 3]> {
    let (count, triangle): (usize, fn(usize) -> [usize; 3]) = match mode {
        Mode::PointsOrLines => (0, |_| [0; 3]),
        Mode::Triangles => (corners / 3, |i| [3 * i, 3 * i + 1, 3 * i + 2]),
        Mode::Strip => (corners.saturating_sub(2), |i| [i, i + 1 + i % 2, i + 2 - i % 2]),
        Mode::Fan => (corners.saturating_sub(2), |i| [0, i + 1, i + 2]),
    };
    (0..count).map(triangle)
}
