//! The character's frame: riding a platform, keeping its velocity, and taking on another's.

use super::limits::{
    BLURRED, CORRECTED, FASTEST_BOARDING, JOLT, OVER_DECK, STOPPING, SUDDEN, THROW, UNDER_DEBRIS,
};
use super::seam::Outset;
use super::state::{Anchor, Burden, CharacterState};
use super::{CharacterConfig, heads, props};
use crate::math::{approach, turn_about, wrap};
use crate::mover::{Footing, Rules, Support, survey};
use crate::nearby::{Drift, Mobility, Scope, Scouted};
use crate::rigid;
use crate::tolerances::TELEPORT;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle, RigidBodyType};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Pose, Real, Vector};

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
        let (dt, mut before) = (scope.dt, self.ride.velocity);
        let coast =
            |it: Vector| Carriage { carry: it * dt, parting_velocity: it, ..Carriage::default() };
        let mut coasting = coast(before);
        let Some(mut anchor) = self.ride.anchor.take() else {
            return coasting;
        };
        let Some((pose, handle, body)) = platform(scope, anchor.collider) else {
            return coasting;
        };
        let spin = pose.rotation * anchor.rotation().inverse();
        let is_aboard = self.is_held_up() || hold == Some(anchor.collider);
        if let Some(pivot) = self.pivot.filter(|_| is_aboard) {
            // A turn of up rolls the lower sphere, but not if it only follows the deck's own tilt.
            let (way, most) = (spin * self.up - self.up).normalize_and_length();
            let rolled = (self.centre(rules) - pivot).dot(way).clamp(0.0, most * rules.radius);
            anchor.local -= anchor.rotation().inverse() * way * rolled;
        }
        let whole = pose.transform_point(anchor.local) - self.centre(rules);
        let mut carry = rules.in_plane(whole);
        if carry != whole {
            // Under a lock it slips across the platform, and its anchor must not go on without it.
            anchor.local += pose.rotation.inverse() * (carry - whole);
        }

        if let Some(velocity) = self.arrival_velocity()
            && carry.length() > rules.same_move(self.feet)
        {
            (self.ride.velocity, before, coasting) = (velocity, velocity, coast(velocity));
        }
        // Only a body that is given its poses can be teleported by them.
        let is_posed =
            body.body_type() == RigidBodyType::KinematicPositionBased || !body.is_moving();
        // If a teleport brought it under the character, the speed that it seemed to have was none.
        let most = JOLT * rules.height;
        if is_aboard
            && is_posed
            && carry.length() <= most
            && coasting.carry.length() > carry.length() + most
        {
            (self.ride.velocity, before, coasting) = (carry / dt, carry / dt, coast(carry / dt));
        }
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
        if jolt > most || props::is_light(body, config) && is_shifted(rules.parting_speed() * dt) {
            return coasting;
        }
        let corrected = (!is_posed && is_shifted(CORRECTED * rules.radius)).then(present);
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
        let slowing = || {
            // Its body was not given the speed of a sudden move, and nor is it thrown by that.
            let is_own = self.presence.badge.pushed == 0;
            let unkept = if is_own { self.presence.velocity.dot(self.up).min(0.0) } else { 0.0 };
            (before - velocity).dot(self.up) + unkept
        };
        if config.riding.inertia && slowing() > THROW * config.gravity * dt {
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

    /// Takes on the frame of what the move ended on, or else of what it has held on to. `shift` is the
    /// move, less the platform's.
    #[inline]
    pub(super) fn end_ride(
        &mut self,
        config: &CharacterConfig,
        rules: &Rules,
        scope: &Scope<'_>,
        carriage: &Carriage,
        outset: &Outset,
        shift: Vector,
    ) {
        let (old, centre) = (self.ride.anchor.map(|it| it.collider), self.centre(rules));
        let hold = match self.support.ground() {
            Some(ground) => Some(self.floor_under(ground, config, rules, scope)),
            None if self.free => outset.hold.or_else(|| self.handhold(scope)),
            None => outset.hold,
        };
        let Some(hold) = hold else {
            let keeps = config.riding.keep_velocity;
            if carriage.is_aboard {
                let mut parting = carriage.parting_velocity;
                // A plank that rocks underfoot swings the sphere's centre about, and not its feet.
                let body = old.filter(|_| outset.was_grounded).and_then(|it| platform(scope, it));
                if body.is_some_and(|(.., body)| body.is_dynamic()) {
                    parting -= rules.in_plane(carriage.tilt) * (rules.radius / scope.dt);
                }
                self.ride.velocity = if keeps { parting } else { Vector::ZERO };
            }
            if keeps {
                self.ride.velocity += outset.belt;
            }
            return match old.filter(|_| !self.free) {
                Some(_) if scope.drift.is_steady() => self.shift_anchor(shift),
                last => self.anchor_to(last, scope, centre),
            };
        };

        let before = if carriage.is_fresh { carriage.parting_velocity } else { self.ride.velocity };
        let stays = carriage.is_aboard && old == Some(hold);
        if stays {
            self.shift_anchor(shift)
        } else {
            self.anchor_to(Some(hold), scope, centre)
        }
        let body = self.ride.anchor.and_then(|_| platform(scope, hold));
        let belts = self.belt(rules, scope) - outset.belt;
        if stays && belts != Vector::ZERO {
            self.change_ground(config, belts, outset.is_driven);
        }
        // What gives back a steady weight ends each step on the rebound, though it goes nowhere.
        let rebounds = self.ride.burden == Burden::Needed;
        if stays && body.is_some_and(|(_, _, body)| rebounds || !body.is_dynamic()) {
            // A body that was thrown by a teleport would take that speed into the next step.
            self.presence.velocity = carriage.parting_velocity - before;
            return;
        }
        let velocity = body.map(|_| rules.in_plane(scope.velocity_at(hold, centre)));
        let is_sound = |it: &Vector| it.length() * scope.dt <= FASTEST_BOARDING * rules.height;
        self.ride.velocity = velocity.filter(is_sound).unwrap_or_default();
        let boards =
            !stays && (self.is_grounded() || old != self.ride.anchor.map(|it| it.collider));
        if !stays {
            self.change_ground(
                config,
                self.ride.velocity - before + belts,
                boards && outset.is_driven,
            );
        }
    }

    /// What it now goes with is faster by `gain`.
    #[inline]
    fn change_ground(&mut self, config: &CharacterConfig, gain: Vector, is_driven: bool) {
        if is_driven {
            // A velocity that the game owns is all momentum, and no walk that takes up anew on the new ground. But
            // one that left its ride's behind at each jump would then go further backward at each landing.
            let slip = if config.riding.keep_velocity { -gain } else { Vector::ZERO };
            let stands = self.is_grounded() && !self.free;
            self.add_velocity(if stands { slip.reject_from_normalized(self.up) } else { slip });
            self.set_velocity(self.velocity());
        } else if self.skid != Vector::ZERO || self.slide != Vector::ZERO {
            // A knock or a slide that brought it up to that speed is spent on it.
            let (way, gain) = gain.reject_from_normalized(self.up).normalize_and_length();
            let spent = self.skid.dot(way).clamp(0.0, gain);
            self.skid -= way * spent;
            self.slide -= way * self.slide.dot(way).min(gain - spent).max(0.0);
        }
    }

    /// After a spawn or a teleport, the next update may come before the next step or after it. An anchor
    /// on any body under way nearby tells which. Just above a deck, its body goes with that.
    pub(super) fn note_arrival(
        &mut self,
        config: &CharacterConfig,
        rules: &Rules,
        scope: &Scope<'_>,
    ) {
        let mut first = None::<ColliderHandle>;
        let mut around = Scouted::new(rules.region([self.feet; 2], TELEPORT * rules.height));
        scope.scout(&mut around, 0.0, |source, _, _| {
            let moves = source.mobility != Mobility::Character
                && platform(scope, source.collider).is_some_and(|it| rigid::is_under_way(it.2));
            if moves && first.is_none_or(|it| scope.queries.order(source.collider, it).is_lt()) {
                first = Some(source.collider);
            }
            false
        });
        let below = first.and_then(|_| {
            survey::beneath(rules, *scope, self.feet, rules.snap + rules.skin, |_, _| true)
        });
        let deck = below.map(|(it, _)| it).filter(|it| {
            platform(scope, *it).is_some_and(|(.., body)| {
                rigid::is_under_way(body) && !props::is_debris(body, config)
            }) && !heads::is_character(scope, *it)
        });
        self.anchor_to(deck.or(first), scope, self.centre(rules));
        if let Some(deck) = deck {
            self.presence.velocity = rules.in_plane(scope.velocity_at(deck, self.centre(rules)));
        }
    }

    /// The velocity of the deck that it was put on, until the first step makes that its frame's.
    pub(super) fn arrival_velocity(&self) -> Option<Vector> {
        let is_new = self.presence.velocity != Vector::ZERO
            && self.presence.badge.pushed == 0
            && self.ride.velocity == Vector::ZERO
            && !self.is_grounded()
            && !self.free;
        is_new.then_some(self.presence.velocity)
    }

    fn anchor_to(&mut self, collider: Option<ColliderHandle>, scope: &Scope<'_>, centre: Vector) {
        self.ride.anchor = collider.and_then(|collider| {
            let (pose, ..) = platform(scope, collider)?;
            let local = pose.inverse_transform_point(centre);
            Some(Anchor::new(collider, local, pose.rotation))
        });
    }

    /// Debris is stood on, but what it lies on is ridden. So it is with any light body that holds the
    /// capsule only by a steep side, as in a wedge.
    #[inline]
    fn floor_under(
        &self,
        ground: &Footing,
        config: &CharacterConfig,
        rules: &Rules,
        scope: &Scope<'_>,
    ) -> ColliderHandle {
        let is_steep = ground.normal.dot(self.up) < rules.walkable;
        let is_slight = |collider| {
            platform(scope, collider).is_some_and(|(.., body)| {
                if is_steep {
                    props::is_light(body, config)
                } else {
                    props::is_debris(body, config)
                }
            })
        };
        let depth = UNDER_DEBRIS * rules.height;
        let beneath = |must_be_floor: bool| {
            let counts = |it, is_floor| (is_floor || !must_be_floor) && !is_slight(it);
            survey::beneath(rules, *scope, self.feet, depth, counts)
        };
        // A wall that leans away is met before the floor, and bears the debris only if there is none.
        let bearer = is_slight(ground.collider).then(|| beneath(true).or_else(|| beneath(false)));
        bearer.flatten().map_or(ground.collider, |it| it.0)
    }

    /// The way down to debris that it stands on, and that has sunk under it. Since that is not ridden,
    /// the character would fall after it with its weight off, and the two would bounce for ever.
    #[inline]
    pub(super) fn way_to_debris(&self, rules: &Rules, scope: &Scope<'_>, feet: Vector) -> Vector {
        let may_sink = |ground: &ColliderHandle| {
            self.ride.anchor.is_none_or(|it| it.collider != *ground)
                && platform(scope, *ground).is_some_and(|it| it.2.is_dynamic() && it.2.is_moving())
        };
        let stays = !self.is_rising() && !self.free;
        let ground = self.support.ground().map(|it| it.collider).filter(|it| stays && may_sink(it));
        let below = ground.and_then(|ground| {
            survey::beneath(rules, *scope, feet, rules.snap + rules.skin, |it, _| it == ground)
        });
        below.map_or(Vector::ZERO, |(_, gap)| -self.up * gap)
    }

    /// In free movement with nothing to hold on to, its frame comes to rest as a knock does.
    pub(super) fn fade_frame(&mut self, config: &CharacterConfig, scope: &Scope<'_>) {
        if self.ride.velocity != Vector::ZERO && self.handhold(scope).is_none() {
            let fade = config.skid_deceleration * scope.dt;
            self.ride.velocity = approach(self.ride.velocity, Vector::ZERO, fade);
        }
    }

    /// In free movement, what keeps it in its frame: a collider that it touches or is in, and that
    /// goes with the frame. It takes on a new one only from a body that does both, as a ladder does.
    fn handhold(&self, scope: &Scope<'_>) -> Option<ColliderHandle> {
        let platform = scope.drift.platform.map(|(body, _)| body);
        let goes_along = |collider: &&ColliderHandle| {
            let source = scope.source(collider.into_raw_parts().0);
            platform.is_some() && scope.body_of(**collider) == platform
                || source.is_some_and(|(source, _)| source.mobility == Mobility::InFrame)
        };
        let is_ladder = |sensor: &&ColliderHandle| {
            let body = scope.body_of(**sensor);
            body.is_some() && self.touching.iter().any(|it| scope.body_of(*it) == body)
        };
        let sensors = scope.queries.in_order(&self.sensors);
        let held = sensors.iter().chain(&self.touching).find(goes_along);
        sensors.iter().find(is_ladder).or(held).copied()
    }

    /// Moves the anchor by a translation in world space.
    pub(super) fn shift_anchor(&mut self, shift: Vector) {
        if let Some(anchor) = &mut self.ride.anchor {
            anchor.local += anchor.rotation().inverse() * shift;
        }
    }
}
