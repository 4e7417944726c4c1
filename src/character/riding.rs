//! The character's frame: going with a platform through a step, and keeping its velocity.

use super::limits::{BLURRED, CORRECTED, JOLT, OVER_DECK, STOPPING, SUDDEN, THROW};
use super::state::{Anchor, CharacterState};
use super::{CharacterConfig, props};
use crate::math::{approach, turn_about, wrap};
use crate::mover::{Rules, Support, survey};
use crate::nearby::{Drift, Scope};
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle, RigidBodyType};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Rotation, Vector};

/// What the frame did during the last step.
#[derive(Clone, Copy, Default)]
pub(super) struct Carriage {
    pub carry: Vector,
    /// About up.
    pub turn: Real,
    /// How far the platform's own spin moved the end of a unit vector along up.
    pub tilt: Vector,
    /// The platform that it rides or last rode, and how fast that went at the capsule.
    pub platform: Option<(RigidBodyHandle, Vector)>,
    /// What it keeps if it leaves now.
    pub parting_velocity: Vector,
    /// It stands on the platform, or holds on to it.
    pub is_aboard: bool,
    /// See [`Drift::is_fresh`].
    pub is_fresh: bool,
}

impl Carriage {
    /// With no platform to go by.
    #[inline]
    fn coasting(velocity: Vector, dt: Real) -> Self {
        Self { carry: velocity * dt, parting_velocity: velocity, ..Self::default() }
    }

    pub fn drift(&self, rules: &Rules, feet: Vector, dt: Real) -> Drift {
        let (velocity, tolerance) = (self.carry / dt, rules.same_move(feet) / dt);
        Drift { velocity, platform: self.platform, tolerance, is_fresh: self.is_fresh }
    }
}

/// The pose and the body of a collider that can be ridden.
pub(super) fn platform<'a>(
    scope: &Scope<'a>,
    handle: ColliderHandle,
) -> Option<(Pose, RigidBodyHandle, &'a RigidBody)> {
    let collider = scope.queries.collider(handle).filter(|collider| collider.is_enabled())?;
    let (parent, body) = scope.queries.parent(collider)?;
    let pose = *collider.position();
    let sound = pose.translation.is_finite() && pose.rotation.is_finite();
    (sound && (body.is_kinematic() || rigid::is_loose(body))).then_some((pose, parent, body))
}

/// Whether it moves only by being given poses, and so can be teleported by them.
#[inline]
fn is_posed(body: &RigidBody) -> bool {
    body.body_type() == RigidBodyType::KinematicPositionBased || !body.is_moving()
}

impl CharacterState {
    pub(super) fn centre(&self, rules: &Rules) -> Vector {
        self.feet + self.up * rules.radius
    }

    /// Where its ride has taken its feet, whether or not there has been a step since the last update. Its
    /// body is at `coasted`.
    pub(super) fn carried_feet(&self, rules: &Rules, scope: &Scope<'_>, coasted: Vector) -> Vector {
        let is_still = self.body_velocity(rules.radius) == Vector::ZERO;
        let coasted = if is_still { self.feet } else { coasted };
        let anchor = self.ride.anchor.filter(|_| self.is_held_up());
        let aboard = anchor.and_then(|it| Some(platform(scope, it.collider)?.0 * it.local));
        let aboard = aboard.map(|centre| self.feet + rules.in_plane(centre - self.centre(rules)));
        aboard.filter(|feet| feet.distance(coasted) <= JOLT * rules.height).unwrap_or(coasted)
    }

    /// The same state on its platform as that is now, and the platform's body. None unless it is aboard one, or
    /// in the air over the one that it left.
    pub(super) fn on_present_ride(
        &self,
        rules: &Rules,
        scope: &Scope<'_>,
    ) -> Option<(Self, RigidBodyHandle)> {
        let anchor = self.ride.anchor?;
        let (pose, body, _) = platform(scope, anchor.collider)?;
        let (centre, mut state) = (pose * anchor.local, self.clone());
        state.feet = centre - self.up * rules.radius;
        state.yaw =
            wrap(self.yaw + turn_about(pose.rotation * anchor.rotation().inverse(), self.up));
        state.ride.anchor = Some(anchor.with_rotation(pose.rotation));
        if self.is_held_up() {
            state.ride.velocity = scope.velocity_at(anchor.collider, centre);
        } else {
            let is_of_it = |collider, _| scope.body_of(collider) == Some(body);
            survey::beneath(rules, *scope, state.feet, OVER_DECK * rules.height, is_of_it)?;
        }
        Some((state, body))
    }

    /// Follows the anchor to where the step has put it. With no hold on that, the frame goes on as it
    /// went.
    #[inline]
    pub(super) fn begin_ride(
        &mut self,
        config: &CharacterConfig,
        rules: &Rules,
        scope: &Scope<'_>,
        hold: Option<ColliderHandle>,
    ) -> Carriage {
        // A lock's plane leans with up.
        self.ride.velocity = rules.in_plane(self.ride.velocity);
        let (dt, anchor) = (scope.dt, self.ride.anchor.take());
        let ridden = anchor.and_then(|it| Some((it, platform(scope, it.collider)?)));
        let Some((mut anchor, (pose, handle, body))) = ridden else {
            return Carriage::coasting(self.ride.velocity, dt);
        };
        let spin = pose.rotation * anchor.rotation().inverse();
        let is_aboard = self.is_held_up() || hold == Some(anchor.collider);
        if is_aboard {
            self.roll_anchor(rules, &mut anchor, spin);
        }
        let whole = pose.transform_point(anchor.local) - self.centre(rules);
        let mut carry = rules.in_plane(whole);
        if carry != whole {
            // Under a lock it slips across the platform, and its anchor must not go on without it.
            anchor.local += pose.rotation.inverse() * (carry - whole);
        }

        let is_posed = is_posed(body);
        self.revise_frame(rules, carry, is_aboard && is_posed, dt);
        let (before, coasting) = (self.ride.velocity, Carriage::coasting(self.ride.velocity, dt));
        let (jolt, rounding) = (carry.distance(coasting.carry), rules.same_move(self.feet));
        // A move may include what parted a body from an overlap, or the game's correction of its place, which is no
        // speed to take on. It shows as what neither the body's last velocity nor its present one explains.
        let present = || rigid::velocity_at(body, self.centre(rules) + carry, dt);
        let is_shifted = |least: Real| {
            jolt > least + rounding && {
                let now = present() * dt;
                jolt.min(carry.distance(now)) > now.distance(coasting.carry) + least + rounding
            }
        };
        if jolt > JOLT * rules.height
            || props::is_light(body, config) && is_shifted(rules.parting_speed() * dt)
        {
            return coasting;
        }
        // A sprung body began the step slower than it ends each one, by what the character's weight gave it.
        let pressed = (before.dot(self.up) - self.ride.sink).max(0.0) * dt;
        let corrected = (!is_posed && is_shifted(CORRECTED * rules.radius + pressed)).then(present);
        // At rest it changes nothing. The anchor keeps what is left out, so nothing adds up.
        if carry.length() <= 2.0 * rules.rounding(self.feet).max(rules.rounding(anchor.local)) {
            carry = Vector::ZERO;
        }
        // A very short tick tells nothing new of the velocity.
        let is_blurred = jolt <= rounding && rounding > BLURRED * rules.radius * dt;
        let velocity = match is_blurred {
            // Many of them tell that it has stopped.
            true if carry == Vector::ZERO && !rigid::is_under_way(body) => {
                approach(before, carry, STOPPING * rules.radius * dt)
            }
            true => before,
            false => carry / dt,
        };
        self.ride.anchor = Some(anchor.with_rotation(pose.rotation));
        let should_move = rigid::step_displacement(body, self.feet, dt).length() > rounding;
        if !is_aboard && before == Vector::ZERO && carry == Vector::ZERO && should_move {
            let parting_velocity = self.arrival_velocity().unwrap_or_default();
            return Carriage { is_fresh: true, parting_velocity, ..coasting };
        }
        // One that goes far across a locked plane is not at rest in the frame, and may come against the capsule.
        let slip =
            Some(whole - rules.in_plane(whole)).filter(|it| it.length() > SUDDEN * rules.radius);
        let platform = Some((handle, slip.map_or(velocity, |slip| velocity + slip / dt)));
        let coasting = Carriage { platform, ..coasting };
        if !is_aboard {
            // A platform that goes on steadily still carries it, so that rounding does not add up.
            let carry = if jolt <= rounding { carry } else { coasting.carry };
            return Carriage { carry, ..coasting };
        }
        let velocity = corrected.unwrap_or(velocity);
        if config.riding.inertia && self.slowing(velocity) > THROW * config.gravity * dt {
            self.support = Support::Air;
            return coasting;
        }

        self.ride.velocity = rules.in_plane(velocity);
        let is_sudden = is_posed
            && jolt > rules.radius * if body.is_moving() { SUDDEN } else { CORRECTED }
            && velocity.length_squared() > before.length_squared();
        Carriage {
            carry,
            turn: if pose.rotation == anchor.rotation() { 0.0 } else { turn_about(spin, self.up) },
            tilt: match corrected {
                Some(_) => body.angvel().cross(self.up) * dt,
                None => spin * self.up - self.up,
            },
            parting_velocity: if is_sudden { before } else { self.ride.velocity },
            is_aboard,
            ..coasting
        }
    }

    /// A turn of up rolls the lower sphere, but not as far as it only follows the deck's own `spin`.
    #[inline]
    fn roll_anchor(&self, rules: &Rules, anchor: &mut Anchor, spin: Rotation) {
        if let Some(pivot) = self.pivot {
            let (way, most) = (spin * self.up - self.up).normalize_and_length();
            let rolled = (self.centre(rules) - pivot).dot(way).clamp(0.0, most * rules.radius);
            anchor.local -= anchor.rotation().inverse() * way * rolled;
        }
    }

    /// Corrects the velocity that its frame began the step with, now that the `carry` is known.
    #[inline]
    fn revise_frame(&mut self, rules: &Rules, carry: Vector, is_on_posed: bool, dt: Real) {
        if let Some(velocity) = self.arrival_velocity()
            && carry.length() > rules.same_move(self.feet)
        {
            self.ride.velocity = velocity;
        }
        // If a teleport brought the platform under the character, the speed that it seemed to have was none.
        let (most, expected) = (JOLT * rules.height, self.ride.velocity * dt);
        if is_on_posed && carry.length() <= most && expected.length() > carry.length() + most {
            self.ride.velocity = carry / dt;
        }
    }

    /// The speed along up that its frame loses by taking on this `velocity`.
    fn slowing(&self, velocity: Vector) -> Real {
        // Its body was not given the speed of a sudden move, and nor is it thrown by that.
        let is_own = self.presence.badge.pushed == 0;
        let unkept = if is_own { self.presence.velocity.dot(self.up).min(0.0) } else { 0.0 };
        (self.ride.velocity - velocity).dot(self.up) + unkept
    }

    /// Moves the anchor by a translation in world space.
    pub(super) fn shift_anchor(&mut self, shift: Vector) {
        if let Some(anchor) = &mut self.ride.anchor {
            anchor.local += anchor.rotation().inverse() * shift;
        }
    }
}
