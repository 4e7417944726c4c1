//! Which colliders count in a query, and as what.

use super::{Drift, Own, Queries, Scouted, Stirring};
use crate::badge;
use crate::response::{Hooks, Response, Solidity};
use crate::rigid;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::shape::{SubShapeId, TypedShape};

/// The world as one character sees it in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub queries: Queries<'a>,
    pub hooks: Option<&'a dyn Hooks>,
    /// Its body is left out, beside whatever the filter leaves out.
    pub own: Option<&'a Own<'a>>,
    pub drift: Drift,
    /// Bodies that have come into the capsule, each seen as far back as it takes to be outside.
    pub held_back: &'a [super::HeldBack],
    /// One-way colliders are left out.
    pub dropping: bool,
    pub dt: Real,
    /// rapier's, which sets the margin of its tree's leaves. Only a scout needs it.
    pub length_unit: Real,
    /// Saves going through the broad phase again.
    pub scouted: Option<&'a Scouted>,
    /// Saves looking far around where nothing moves.
    pub stirring: Option<&'a Stirring>,
}

/// The colliders that one kind of question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Solid,
    /// The solid ones that impulses move.
    Loose,
    Soft,
    Sensor,
}

/// Which of a layer's colliders a question is about: all, or some that move as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Among {
    All,
    Those(Mobility),
    Body(RigidBodyHandle),
}

impl Among {
    #[inline]
    pub fn has(self, source: &Source, collider: &Collider) -> bool {
        match self {
            Self::All => true,
            Self::Those(mobility) => source.mobility == mobility,
            Self::Body(body) => collider.parent() == Some(body),
        }
    }
}

/// Where a part came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub collider: ColliderHandle,
    /// See [`Footing::subshape`](crate::Footing::subshape).
    pub subshape: SubShapeId,
    pub mobility: Mobility,
    pub layer: Layer,
    pub walkable: bool,
    pub one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// Fixed, or kinematic and at rest.
    Fixed,
    /// Kinematic, and at rest in the character's frame, which moves.
    InFrame,
    /// Kinematic, and moving in any other way.
    Driven,
    Dynamic,
    Character,
}

impl Source {
    /// Whether it moves out of the way of something that overlaps it.
    #[inline]
    pub fn gives_way(&self) -> bool {
        matches!(self.mobility, Mobility::Dynamic | Mobility::Character)
    }

    #[inline]
    pub fn is_in(&self, layer: Layer) -> bool {
        self.layer == layer || (self.layer, layer) == (Layer::Loose, Layer::Solid)
    }
}

/// A state names the part that it stood on, and the game may have changed the shape since.
#[cold]
fn has_part(collider: &Collider, id: SubShapeId) -> bool {
    match collider.shape().as_typed_shape() {
        TypedShape::TriMesh(mesh) => (id as usize) < mesh.num_triangles(),
        TypedShape::Polyline(line) => (id as usize) < line.num_segments(),
        TypedShape::Compound(compound) => (id as usize) < compound.shapes().len(),
        TypedShape::HeightField(field) => field.triangle_at_id(id).is_some(),
        TypedShape::Voxels(voxels) => {
            let state = voxels.voxel_at_flat_id(id).and_then(|key| voxels.voxel_state(key));
            state.is_some_and(|state| !state.is_empty())
        }
        TypedShape::Custom(_) => true,
        _ => id == 0,
    }
}

impl<'a> Scope<'a> {
    pub fn new(queries: impl Into<Queries<'a>>, dt: Real) -> Self {
        Self {
            queries: queries.into(),
            hooks: None,
            own: None,
            drift: Drift::default(),
            held_back: &[],
            dropping: false,
            dt,
            length_unit: 0.0,
            scouted: None,
            stirring: None,
        }
    }

    #[inline]
    pub fn response(&self, handle: ColliderHandle, collider: &Collider) -> Response {
        self.hooks.map_or(Response::SOLID, |hooks| hooks.response(handle, collider).sanitised())
    }

    /// The response to a part that may be gone, with or without its collider.
    #[inline]
    pub fn response_to(&self, handle: ColliderHandle, subshape: SubShapeId) -> Response {
        let Some(collider) = self.hooks.and_then(|_| self.queries.collider(handle)) else {
            return Response::SOLID;
        };
        match self.response(handle, collider) {
            whole if !whole.by_part => whole,
            _ if has_part(collider, subshape) => self.part_response(handle, collider, subshape),
            _ => Response::SOLID,
        }
    }

    fn part_response(
        &self,
        handle: ColliderHandle,
        collider: &Collider,
        id: SubShapeId,
    ) -> Response {
        self.hooks
            .map_or(Response::SOLID, |hooks| hooks.part_response(handle, collider, id).sanitised())
    }

    /// The body that a collider is on.
    pub fn body_of(&self, handle: ColliderHandle) -> Option<RigidBodyHandle> {
        self.queries.collider(handle)?.parent()
    }

    /// How fast a collider's body moves at `point`.
    pub fn velocity_at(&self, handle: ColliderHandle, point: Vector) -> Vector {
        let collider = self.queries.collider(handle);
        let velocity = match collider.and_then(|it| self.queries.parent(it)) {
            Some((_, body)) if rigid::has_false_spin(body, self.dt) => body.linvel(),
            Some((_, body)) if body.is_moving() => rigid::velocity_at(body, point, self.dt),
            Some((handle, _)) => self.drift.velocity_of(handle).unwrap_or_default(),
            None => Vector::ZERO,
        };
        if velocity.is_finite() { velocity } else { Vector::ZERO }
    }

    /// The same, in the character's frame.
    #[inline]
    pub fn relative_velocity(&self, source: &Source, point: Vector) -> Vector {
        match source.mobility {
            Mobility::Fixed => -self.drift.velocity,
            Mobility::InFrame => Vector::ZERO,
            _ => {
                self.velocity_at(source.collider, point) + self.correction(source)
                    - self.drift.velocity
            }
        }
    }

    /// See [`Own::mistaken`].
    fn correction(&self, source: &Source) -> Vector {
        let own = self.own.filter(|own| own.mistaken.is_some());
        // One that stands still beside a platform has the velocity that its riders had, until that sets off.
        let body = || {
            let collider =
                self.queries.collider(source.collider).filter(|it| badge::signs(it).rides)?;
            self.queries.body(collider.parent()?)
        };
        own.and_then(|own| Some(own.correction(source.mobility, body()?, &self.drift)))
            .unwrap_or_default()
    }

    /// Where a collider is seen.
    pub(super) fn seen_pose(&self, source: &Source, collider: &Collider) -> Pose {
        match self.held_back.iter().find(|it| Some(it.body) == collider.parent()) {
            Some(held) => held.by.pose(collider.position()),
            None => collider.position().append_translation(self.correction(source) * self.dt),
        }
    }

    /// A dynamic collider's contact skin. Inside it, the solver would push the body away from a
    /// character with unlimited force. That is how a light soft body, such as a curtain, is moved.
    pub(super) fn padding(&self, source: &Source, collider: &Collider) -> Real {
        let is_heavy = |own: &Own<'_>| {
            let body = self.queries.parent(collider);
            body.is_some_and(|(_, body)| body.mass() > own.strength)
        };
        let counts = source.layer == Layer::Loose
            || (source.mobility, source.layer) == (Mobility::Dynamic, Layer::Solid)
                && self.own.is_some_and(is_heavy);
        if counts { collider.contact_skin().max(0.0) } else { 0.0 }
    }

    /// The collider at a leaf of the broad phase, if it counts.
    #[inline(always)]
    pub fn source(&self, leaf: u32) -> Option<(Source, &'a Collider)> {
        self.whole_source(leaf).map(|(source, collider, _)| (source, collider))
    }

    /// Also returns whether each part has [a source of its own](Self::part_source).
    #[inline(always)]
    pub(super) fn whole_source(&self, leaf: u32) -> Option<(Source, &'a Collider, bool)> {
        let queries = self.queries;
        let (collider, handle) = queries.at_leaf(leaf)?;
        let mut mobility = Mobility::Fixed;
        let mut layer = Layer::Solid;
        if let Some(parent) = collider.parent() {
            if self.own.is_some_and(|own| own.body == parent)
                || Some(parent) == queries.excluded_body()
            {
                return None;
            }
            // The broad phase keeps what was disabled until the next step.
            let body = queries.body(parent).filter(|body| body.is_enabled())?;
            if body.is_dynamic() {
                if self.own.is_some_and(|own| own.carries(parent)) {
                    return None;
                }
                mobility = Mobility::Dynamic;
                layer = if rigid::is_loose(body) { Layer::Loose } else { layer };
            } else if let Some([whole, core]) = queries.character_colliders(body) {
                if handle == core || self.own.is_some_and(|own| own.is_thronged) {
                    return None;
                }
                mobility = if handle == whole { Mobility::Character } else { Mobility::Driven };
            } else if body.is_kinematic() {
                mobility = self.drift.mobility(parent, body);
            }
        }
        if !collider.is_enabled() || !queries.passes_filter(handle, collider) {
            return None;
        }
        let response = self.response(handle, collider);
        let source = Source {
            collider: handle,
            subshape: 0,
            mobility,
            layer,
            walkable: true,
            one_way: false,
        };
        Some((self.responding(source, collider, &response)?, collider, response.by_part))
    }

    /// One part of the collider that `whole` is, if it counts.
    #[cold]
    pub(super) fn part_source(&self, whole: Source, subshape: SubShapeId) -> Option<Source> {
        let collider = self.queries.known_collider(whole.collider);
        let response = self.part_response(whole.collider, collider, subshape);
        self.responding(Source { subshape, ..whole }, collider, &response)
    }

    #[inline(always)]
    fn responding(
        &self,
        source: Source,
        collider: &Collider,
        response: &Response,
    ) -> Option<Source> {
        let layer = match response.solidity {
            Solidity::Ignored => return None,
            _ if collider.is_sensor() => Layer::Sensor,
            Solidity::OneWay if self.dropping => return None,
            Solidity::Soft { .. } => Layer::Soft,
            Solidity::Solid | Solidity::OneWay => source.layer,
        };
        let walkable = response.walkable && source.mobility != Mobility::Character;
        let one_way = response.solidity == Solidity::OneWay && layer != Layer::Sensor;
        Some(Source { layer, walkable, one_way, ..source })
    }

    /// Whether the body at a leaf of the broad phase has a velocity.
    #[inline(always)]
    pub(super) fn moves(&self, leaf: u32) -> bool {
        let body = self.queries.at_leaf(leaf).and_then(|it| self.queries.parent(it.0));
        body.is_some_and(|(_, body)| body.is_moving())
    }
}
