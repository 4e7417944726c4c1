//! What the character goes with after a move: boarding, holding on, and leaving.

use super::limits::{FASTEST_BOARDING, UNDER_DEBRIS};
use super::riding::{Carriage, platform};
use super::seam::Outset;
use super::state::{Anchor, Burden, CharacterState};
use super::{CharacterConfig, heads, props};
use crate::math::approach;
use crate::mover::{Footing, Rules, survey};
use crate::nearby::{Mobility, Scope, Scouted};
use crate::rigid;
use crate::tolerances::TELEPORT;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::Vector;

impl CharacterState {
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
        let mut gain = self.belt(rules, scope) - outset.belt;
        // What gives back a steady weight ends each step on the rebound, though it goes nowhere.
        let rebounds = self.ride.burden == Burden::Needed;
        if stays && body.is_some_and(|(_, _, body)| rebounds || !body.is_dynamic()) {
            // A body that was thrown by a teleport would take that speed into the next step.
            self.presence.velocity = carriage.parting_velocity - before;
        } else {
            let velocity = body.map(|_| rules.in_plane(scope.velocity_at(hold, centre)));
            let is_sound = |it: &Vector| it.length() * scope.dt <= FASTEST_BOARDING * rules.height;
            self.ride.velocity = velocity.filter(is_sound).unwrap_or_default();
        }
        if !stays {
            gain += self.ride.velocity - before;
        }
        if !stays || gain != Vector::ZERO {
            let is_aboard =
                stays || self.is_grounded() || old != self.ride.anchor.map(|it| it.collider);
            self.change_ground(config, scope, gain, is_aboard && outset.is_driven);
        }
    }

    /// What it now goes with is faster by `gain`.
    #[inline]
    fn change_ground(
        &mut self,
        config: &CharacterConfig,
        scope: &Scope<'_>,
        gain: Vector,
        is_driven: bool,
    ) {
        // One that left its ride's velocity behind at each jump would slip further backward at each landing.
        let slip = if config.riding.keep_velocity { -gain } else { Vector::ZERO };
        let ground = self.support.ground().filter(|_| !self.free);
        let is_icy = |it: &Footing| scope.response_to(it.collider, it.subshape).traction.is_some();
        if is_driven {
            // A velocity that the game owns is all momentum, and no walk that takes up anew on the new ground.
            let stands = ground.is_some();
            self.add_velocity(if stands { slip.reject_from_normalized(self.up) } else { slip });
            self.set_velocity(self.velocity());
        } else if slip != Vector::ZERO && ground.is_some_and(is_icy) {
            self.skid += slip.reject_from_normalized(self.up);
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
                rigid::is_under_way(body) && !props::is_debris(scope, body, config)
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
                is_steep && props::is_light(body, config) || props::is_debris(scope, body, config)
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
}
