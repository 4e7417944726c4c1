//! Questions that a character asks of the world, which change nothing.

mod ledge;

pub use ledge::Ledge;

use crate::contact::Capsule;
use crate::error::{self, Error};
use crate::mover::{self, Movement, Request, Rules, TouchKind, survey};
use crate::nearby::{
    Contact, Drift, Frame, Hit, Layer, Nearby, Own, Queries, Region, Scope, Snapshot, Sweep,
};
use crate::response::{Hooks, Response};
use crate::tolerances::{AXIS, FURTHEST_LOOK, SLENDEREST, UPRIGHT};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::shape::SubShapeId;
use rapier3d::pipeline::QueryPipeline;

/// A character's capsule, lent out for questions. It meets what the character would, by the same exact
/// contact, filter and hooks, and changes nothing. Get one from
/// [`Character::probe`](crate::Character::probe).
///
/// ```
/// # use surefoot::{rapier3d::prelude::*, *};
/// # let mut world = PhysicsWorld::new();
/// # world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0), None);
/// # let hero = Character::spawn(&mut world, CharacterConfig::default(), [0.0, 1.01, 0.0])?;
/// # world.step();
/// let probe = hero.probe(&world)?;
/// let blink = probe.try_move([6.0, 0.0, 0.0])?;
/// let there = probe.at(probe.feet() + blink.translation)?;
/// assert!(blink.is_grounded() && there.with_height(2.5)?.fits());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Probe<'a> {
    queries: QueryPipeline<'a>,
    then: Option<&'a Snapshot>,
    hooks: Option<&'a dyn Hooks>,
    own: Option<Own<'a>>,
    drift: Drift,
    dropping: bool,
    dt: Real,
    pub(crate) rules: Rules,
    feet: Vector,
}

/// What a [`Probe`] found, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The collider.
    pub collider: ColliderHandle,
    /// Its [part](crate::Footing::subshape).
    pub subshape: SubShapeId,
    /// The point of contact, on the collider.
    pub point: Vector,
    /// From the point to what asked. On an edge it leans, though the surface may be flat.
    pub normal: Vector,
    /// How far off it is, as the question measures that.
    pub distance: Real,
    /// What it is to the character, by its normal.
    pub kind: TouchKind,
    /// What the hooks say of it. Another character is never walkable.
    pub response: Response,
    /// How fast it moves at the point, a conveyor's velocity included.
    pub velocity: Vector,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(scope: &Scope<'a>, rules: Rules, feet: Vector) -> Self {
        let Scope { queries, hooks, own, drift, dropping, dt, .. } = *scope;
        let (queries, then) = queries.parts();
        Self { queries: *queries, then, hooks, own: own.copied(), drift, dropping, dt, rules, feet }
    }

    pub(crate) fn of(
        (queries, then): (QueryPipeline<'a>, Option<&'a Snapshot>),
        hooks: Option<&'a dyn Hooks>,
        (own, drift, dt): (Own<'a>, Drift, Real),
        rules: Rules,
        feet: Vector,
    ) -> Self {
        Self { queries, then, hooks, own: Some(own), drift, dropping: false, dt, rules, feet }
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        let Self { hooks, drift, dropping, .. } = *self;
        Scope {
            hooks,
            own: self.own.as_ref(),
            drift,
            dropping,
            ..Scope::new(Queries::new(&self.queries, self.then), self.dt)
        }
    }

    /// Where its questions start from. After a step, that is where the character's ride has taken it.
    pub fn feet(&self) -> Vector {
        self.feet
    }

    /// The same capsule, with its lowest point at `feet`.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `feet` is not finite, or past the [limits](crate#limits).
    pub fn at(&self, feet: impl Into<Vector>) -> Result<Self, Error> {
        Ok(Self { feet: self.rules.check_position(feet.into(), "feet")?, ..*self })
    }

    /// A capsule of another height, on the same feet.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] unless `height` is from 2 to 1000 radii.
    pub fn with_height(&self, height: Real) -> Result<Self, Error> {
        let is_sound = (2.0..=SLENDEREST).contains(&(height / self.rules.radius));
        error::input(is_sound, "height", "from 2 to 1000 times the radius")?;
        Ok(Self { rules: Rules { height, ..self.rules }, ..*self })
    }

    /// Where a move by `translation` would end, and what it would touch. It slides, steps and snaps as
    /// [`Mover::move_by`](crate::Mover::move_by) does.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `translation` is not finite, or past the [limits](crate#limits).
    pub fn try_move(&self, translation: impl Into<Vector>) -> Result<Movement, Error> {
        let translation = self.rules.check_move(translation.into(), "translation")?;
        Ok(mover::travel(&self.rules, self.scope(), &Request::new(self.feet, translation)))
    }

    /// The first thing in the way of a straight move. Its distance is how far the capsule gets, with
    /// its skin.
    ///
    /// # Errors
    /// As for [`try_move`](Self::try_move).
    pub fn sweep(&self, translation: impl Into<Vector>) -> Result<Option<Surface>, Error> {
        let translation = self.rules.check_move(translation.into(), "translation")?;
        let hit = survey::first_hit(&self.rules, self.scope(), self.feet, translation);
        Ok(hit.map(|hit| self.describe(&hit.contact, hit.fraction * translation.length())))
    }

    /// Whether the capsule overlaps nothing solid. Feet exactly on a flat floor fit, and so does a capsule
    /// wholly inside a mesh, since meshes are hollow.
    pub fn fits(&self) -> bool {
        mover::room::fits(&self.rules, self.scope(), self.feet)
    }

    /// The nearest place for the feet where it fits, if there is one `within` this distance. A capsule whose
    /// axis is clear gets there through no wall.
    ///
    /// It is exact among a few flat surfaces. In a clutter it searches 14 directions for about a
    /// millisecond, and may miss a nearer place, or a small one.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if `within` is negative, not finite, or past the [limits](crate#limits).
    pub fn nearest_fit(&self, within: Real) -> Result<Option<Vector>, Error> {
        let within = self.check_depth(within, "within")?;
        let shift = mover::room::nearest(&self.rules, self.scope(), self.feet, within);
        Ok(shift.map(|shift| self.feet + shift))
    }

    /// The first surface straight below `point`, within `depth`, and the distance down to it. Its kind
    /// says whether it can be stood on. For where the whole capsule would land, [`sweep`](Self::sweep) down.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] if a value is not finite or past the [limits](crate#limits), or `depth` is
    /// negative.
    pub fn ground_below(
        &self,
        point: impl Into<Vector>,
        depth: Real,
    ) -> Result<Option<Surface>, Error> {
        let (point, up) = (self.rules.check_position(point.into(), "point")?, self.rules.up);
        let (depth, size) = (self.check_depth(depth, "depth")?, AXIS * self.rules.radius);
        // From a little higher, so that a point on a slope starts outside it.
        let ball = Capsule::ball(Vector::Y * (2.0 * size), size);
        let fall = Sweep::bare(ball, Vector::NEG_Y * (depth + 2.0 * size), self.rules.slop);
        let frame = Frame::new(point, up);
        let hit = self.look(frame, ball, 0.0, |nearby| nearby.sweep(&fall));
        let ground = hit.map(|hit| {
            let mut contact = hit.contact;
            if contact.on_face && contact.normal.y > UPRIGHT {
                contact.near.point =
                    Vector::Y * (contact.point.dot(contact.normal) / contact.normal.y);
            }
            self.describe(&contact.in_world(frame), (-contact.point.y).max(0.0))
        });
        Ok(ground.filter(|ground| ground.distance <= depth))
    }

    /// The nearest wall within `reach` of the capsule, on any side. A wall is within 15° of upright. Its
    /// distance is the gap, which is about the skin for one that is touched.
    ///
    /// # Errors
    /// As for [`nearest`](Self::nearest).
    pub fn wall_beside(&self, reach: Real) -> Result<Option<Surface>, Error> {
        self.nearest(reach, |it| self.is_upright(it))
    }

    /// The nearest solid surface that `counts`, within `reach` of the capsule. Seams, and all that lies behind a
    /// nearer surface, are left out. Its distance is the gap.
    ///
    /// # Errors
    /// [`Error::InvalidInput`] unless `reach` is from 0 to 100 radii.
    pub fn nearest(
        &self,
        reach: Real,
        counts: impl Fn(&Surface) -> bool,
    ) -> Result<Option<Surface>, Error> {
        let reach = self.check_reach(reach, "reach")?;
        let pick = |contact: Contact| Some(self.describe(&contact, contact.gap)).filter(&counts);
        Ok(survey::find_near(&self.rules, self.scope(), self.feet, reach, pick))
    }

    /// The same among sensors. The distance is negative for one that the capsule is in.
    ///
    /// # Errors
    /// As for [`nearest`](Self::nearest).
    pub fn nearest_sensor(
        &self,
        reach: Real,
        counts: impl Fn(&Surface) -> bool,
    ) -> Result<Option<Surface>, Error> {
        let (reach, capsule) = (self.check_reach(reach, "reach")?, self.rules.capsule());
        let (frame, mut best) = (Frame::new(self.feet, self.rules.up), None::<Surface>);
        let region = Region::at(&capsule, reach);
        survey::look(
            self.scope(),
            self.rules.search(Layer::Sensor),
            frame,
            capsule,
            region,
            |nearby| {
                nearby.each_contact(&capsule, reach, |contact| {
                    if best.is_none_or(|best| contact.gap < best.distance) {
                        best = Some(self.describe(&contact.in_world(frame), contact.gap))
                            .filter(&counts)
                            .or(best);
                    }
                });
            },
        );
        Ok(best)
    }

    /// How far the top of a sensor is above the feet, up to twice the height: the depth of water. It is
    /// none unless the lower half of the capsule's axis is in the sensor, which must be no hollow mesh, and must pass
    /// the probe's filter.
    pub fn depth_in(&self, sensor: ColliderHandle) -> Option<Real> {
        // parry's rays err for small round shapes and for thin ones, since its tolerances do not scale.
        let Rules { up, height, skin: radius, slop, .. } = self.rules;
        let lower_half = Capsule { base: Vector::ZERO, length: 0.5 * height, radius };
        let drop = Sweep::bare(
            Capsule::ball(Vector::Y * (2.0 * height), radius),
            Vector::Y * (-2.0 * height),
            slop,
        );
        let (region, search) =
            (Region::around(&drop.capsule, drop.delta, 0.0), self.rules.search(Layer::Sensor));
        survey::look(
            self.scope(),
            search,
            Frame::new(self.feet, up),
            drop.capsule,
            region,
            |nearby| {
                let mut is_in = |capsule: &Capsule| {
                    let mut is_in = false;
                    nearby.each_contact(capsule, 0.0, |it| is_in |= it.source.collider == sensor);
                    is_in
                };
                if !is_in(&lower_half) {
                    return None;
                } else if is_in(&drop.capsule) {
                    return Some(2.0 * height);
                }
                let mut depth: Real = 0.0;
                nearby.each_hit(&drop, |Hit { contact, .. }| {
                    if contact.source.collider == sensor {
                        depth = depth.max(contact.point.y);
                    }
                });
                Some(depth)
            },
        )
    }

    /// The same capsule, moved by a short way that is known to be sound.
    pub(crate) fn moved(&self, by: Vector) -> Self {
        Self { feet: self.feet + by, ..*self }
    }

    /// The walkable ground `inset` behind an edge that is under the capsule.
    pub(crate) fn tread_behind(
        &self,
        edge: &Surface,
        inset: Real,
    ) -> Result<Option<Surface>, Error> {
        let (up, rise) = (self.rules.up, self.rules.steepness.max(1.0) * 2.0 * inset);
        let inward = -edge.normal.reject_from_normalized(up).normalize_or_zero();
        // At the upper end of a ramp, the contact leans toward the ground and not away from it.
        let mut first = None;
        for way in [inward, inward.cross(up), up.cross(inward), -inward] {
            let tread = self.ground_below(edge.point + way * inset + up * rise, 2.0 * rise)?;
            let tread = tread.filter(|it| it.kind == TouchKind::Floor);
            let off_plane = |it: Surface| (edge.point - it.point).dot(it.normal).abs();
            if tread.is_some_and(|it| off_plane(it) <= self.rules.touch_reach(self.feet)) {
                return Ok(tread);
            }
            first = first.or(tread.filter(|_| way == inward));
        }
        Ok(first)
    }

    /// Whether its head could rise by `extra`, as it does to stand up.
    pub(crate) fn has_headroom(&self, extra: Real) -> bool {
        survey::has_headroom(&self.rules, self.scope(), self.feet, extra)
    }

    /// As much of a straight move as is free.
    pub(crate) fn free_part(&self, translation: Vector) -> Result<Vector, Error> {
        let hit = self.sweep(translation)?;
        Ok(hit.map_or(translation, |hit| translation.clamp_length_max(hit.distance)))
    }

    pub(crate) fn is_upright(&self, surface: &Surface) -> bool {
        surface.normal.dot(self.rules.up).abs() <= UPRIGHT
    }

    /// The longest reach that a question may have.
    pub(crate) fn furthest(&self) -> Real {
        FURTHEST_LOOK * self.rules.radius
    }

    fn check_reach(&self, reach: Real, argument: &'static str) -> Result<Real, Error> {
        let is_sound = (0.0..=self.furthest()).contains(&reach);
        error::input(is_sound, argument, "from 0 to 100 times the radius").map(|()| reach)
    }

    fn check_depth(&self, depth: Real, argument: &'static str) -> Result<Real, Error> {
        error::input(depth >= 0.0, argument, "finite and not negative")?;
        self.rules.check_move(Vector::Y * depth, argument).map(|_| depth)
    }

    /// Gathers the solids within `margin` of a capsule in `frame`.
    fn look<T>(
        &self,
        frame: Frame,
        capsule: Capsule,
        margin: Real,
        ask: impl FnOnce(&mut Nearby<'_>) -> T,
    ) -> T {
        let region = Region::at(&capsule, margin);
        survey::look(self.scope(), self.rules.search(Layer::Solid), frame, capsule, region, ask)
    }

    /// `contact` is in world space.
    fn describe(&self, contact: &Contact, distance: Real) -> Surface {
        let (scope, source, point, normal) =
            (self.scope(), contact.source, contact.point, contact.normal);
        let response =
            scope.response_to(source.collider, source.subshape).with_walkable(source.walkable);
        Surface {
            collider: source.collider,
            subshape: source.subshape,
            point,
            normal,
            distance,
            kind: TouchKind::of(normal.dot(self.rules.up), source.walkable, &self.rules),
            response,
            velocity: scope.velocity_at(source.collider, point) + response.surface_velocity,
        }
    }
}

impl std::fmt::Debug for Probe<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { feet, rules: Rules { height, .. }, .. } = self;
        f.debug_struct("Probe").field("feet", feet).field("height", height).finish_non_exhaustive()
    }
}
