//! Impulses between the character and the bodies that it touches.

use super::Props;
use super::holding::leaner;
use super::links::Link;
use super::solver::Core;
use crate::character::limits::{BLOW, EXCHANGES, HEAVIEST, NOISE, SETTLING_TIME, SIDE, STRAINING};
use crate::character::state::CharacterState;
use crate::mover::Support;
use crate::nearby::Scope;
use crate::rigid::{inelastic_impulse, is_asleep};
use crate::tolerances::BLOCKED;
use rapier3d::math::{Real, Vector};

/// A `change` of `velocity`, less what would add more speed than a bounce off a `pusher` of that speed.
fn within_bounce(change: Vector, velocity: Vector, pusher: Real) -> Vector {
    let (speed, most) = ((velocity + change).length(), velocity.length() + 2.0 * pusher);
    if speed > most { change - (velocity + change) * (1.0 - most / speed) } else { change }
}

impl Props<'_> {
    /// Exchanges momentum over the links that meet. `walked` is its walk in the last tick, as it meant
    /// it and as it made it. It has the momentum of the lesser, since it can set its walk outright.
    pub fn exchange(
        &mut self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        core: &Core,
        links: &mut [Link<'_>],
        walked: [Vector; 2],
    ) {
        self.check_fall(state, links);
        let (frame, mass) = (state.ride.velocity, self.config.mass);
        let noise = NOISE * self.rules.radius;
        let driven =
            if state.presence.badge.pushed > 0 { state.presence.velocity } else { Vector::ZERO };
        // In the air its legs have nothing to push from, and would drive the raft that it jumped on.
        let left = state
            .ride
            .anchor
            .filter(|_| !state.is_grounded())
            .and_then(|it| scope.body_of(it.collider));
        let (mut pushes, mut stirs) = (false, false);
        for link in links.iter_mut().filter(|link| link.meets) {
            let own = state.walk.dot(link.inward);
            link.walked =
                own.min(walked[0].dot(link.inward).min(walked[1].dot(link.inward)).max(0.0));
            if Some(link.handle) == left {
                link.walked = link.walked.min(0.0);
            }
            // What pushes it along is behind its own push.
            let pace = driven.dot(link.inward);
            if pace > 0.0 {
                // Friction slows the body within each step, and it must make that way up.
                let lag = (self.rules.skin - link.gap).max(0.0) / self.dt;
                let most = pace.max(self.gravity.length() * self.dt);
                link.walked = link.walked.max(pace + lag.min(most));
                (link.braced, pushes) = (true, true);
                // A door that lagged would wedge it out from the pusher.
                link.heed_joints(scope);
            }
            pushes |= own > 0.0;
            let least = if self.holds_alone(link) && !is_asleep(link.body) { 0.0 } else { noise };
            stirs |= state.velocity().dot(link.inward) - link.speed(frame) > least;
        }
        let strain = std::mem::take(&mut state.strain);
        // That one body was pinned says nothing of the next.
        let strain = if links.iter().any(|it| it.meets && it.is_new) { 0.0 } else { strain };
        state.leaning = state.leaning.filter(|_| leaner(links).is_some());
        if !stirs && !pushes {
            self.note_leaning(state, links);
            state.presence.yields |=
                links.iter().any(|it| self.is_stopped_wrongly(state, it, links));
            return self.bear(state, 0.0);
        }

        let is_held = !pushes && self.hold(state, scope, links);
        let mut change = if is_held { Vector::ZERO } else { self.collide(state, links, false) };
        let borne = self.limit_to_strength(state, links, is_held);
        self.bear(state, borne);
        for link in links.iter_mut().filter(|link| link.impulse > 0.0 && !link.braced) {
            // The heavier the body, the less of a bounce: it never leaves faster than what hit it.
            let share = mass * link.inverse_mass / (1.0 + mass * link.inverse_mass);
            let bounce = link.impulse * core.restitution(scope, link) * share;
            link.impulse += bounce;
            change += self.recoil(state, link) * if is_held { 0.0 } else { bounce };
        }

        for i in 0..links.len() {
            let (link, own) = (links[i], state.walk.dot(links[i].inward));
            if !link.meets || own <= 0.0 {
                continue;
            }
            // Its legs add what they can. Full force makes a light, pinned body creep along what pins
            // it. A push of one gravity is enough to find out when it comes free.
            let most = match strain > SETTLING_TIME {
                true => self.config.push_force.min(self.config.gravity / link.inverse_mass),
                false => self.config.push_force,
            };
            let given = state.velocity_given().dot(link.inward);
            let behind = own + given - link.speed_after(frame, links);
            let shove = if link.inverse_mass > 0.0 {
                inelastic_impulse(behind, link.inverse_mass)
            } else {
                0.0
            };
            // The speed that it walks at, it gets back for nothing. So what that gave counts as push.
            let bump = link.impulse.min(link.walked.max(0.0) / (link.inverse_mass + 1.0 / mass));
            let most =
                if Some(link.handle) == left { 0.0 } else { (most * self.dt - bump).max(0.0) };
            let shove = shove.min(most);
            links[i].impulse += shove;
            if link.speed(frame) < STRAINING * self.rules.radius {
                state.strain = strain + self.dt;
            }
            // It keeps pace with the body. Its walk gives up speed before anything else does.
            let pace = link.walked + shove * link.inverse_mass;
            let spent = (-change.dot(link.inward)).min(pace).max(0.0);
            change += link.inward * spent;
            let kept = (own - behind + shove * link.inverse_mass).max(0.0);
            let slower = self.rules.in_plane(link.inward * (own - kept).max(0.0));
            state.walk -= if state.free { slower } else { slower.reject_from_normalized(state.up) };
        }
        // A wedge or a lock would squeeze it out at any speed. It gets no more than from a bounce.
        let given = state.velocity_given();
        let [fastest, pusher, worldly] = [frame + given, frame, Vector::ZERO].map(|velocity| {
            let speed = |it: &Link<'_>| {
                (it.body.linvel() + it.body.angvel().cross(it.arm)).distance(velocity) + it.walked
            };
            links.iter().filter(|link| link.meets).map(speed).fold(0.0, Real::max)
        });
        if change.is_finite() {
            let change = self.rules.in_plane(change).clamp_length_max(2.0 * fastest);
            // The speed at which it is leaving already would add to that, and treble in each tick.
            let change = within_bounce(change, given, pusher);
            // That holds in the world too, where a body that its ride takes it past is slow.
            state.add_velocity(within_bounce(change, frame + given, worldly));
        }
        if !is_held && links.iter().filter(|link| link.meets).count() > 1 {
            // Nor does a body that it is squeezed against.
            let most = 2.0 * fastest + state.walk.length();
            links
                .iter_mut()
                .for_each(|link| link.impulse = link.impulse.min(most / link.inverse_mass));
        }
        core.leave_bounces(self, state, scope, links, is_held);
        state.leaning = state.leaning.filter(|_| is_held);
        self.note_leaning(state, links);
        for link in links.iter().filter(|link| link.impulse != 0.0) {
            let thrust = link.thrust();
            let is_stopped = !pushes && link.speed_after(frame, links).abs() <= noise;
            self.give(link.handle, thrust, !is_held && !is_stopped);
            // What the body's joints bear is like a wall's push, which is not passed on to a ride either.
            self.given += thrust.impulse.reject_from_normalized(state.up);
        }
        if !state.is_held_up() {
            state.brake_frame(self.rules, scope, change);
        }
    }

    /// A light body that jams a slide takes little of its speed in a tick, and the rest would pile up.
    fn check_fall(&self, state: &mut CharacterState, links: &[Link<'_>]) {
        let (speed, most) =
            (state.velocity_given().length(), HEAVIEST * self.config.gravity * self.dt);
        let mut met = links.iter().filter(|it| it.meets).peekable();
        let is_jammed = matches!(state.support, Support::Steep(_))
            && state.made.length() < BLOCKED * speed
            && met.peek().is_some()
            && met.all(|it| !it.is_new);
        if is_jammed && most > 0.0 && speed > most {
            let share = most / speed;
            (state.skid, state.slide, state.rise) =
                (state.skid * share, state.slide * share, state.rise * share);
        }
    }

    /// What a unit impulse on a link does to the character's velocity.
    pub(super) fn recoil(&self, state: &CharacterState, link: &Link<'_>) -> Vector {
        let is_on_floor = state.is_grounded() && !state.free;
        match self.rules.in_plane(-link.inward) / self.config.mass {
            _ if link.braced => Vector::ZERO,
            recoil if is_on_floor => recoil.reject_from_normalized(state.up),
            recoil => recoil,
        }
    }

    /// Finds the impulses that stop all links from closing, and returns the change in the character's
    /// velocity. One that `stands_firm` does not move, and eases bodies back out of its skin.
    pub(super) fn collide(
        &self,
        state: &CharacterState,
        links: &mut [Link<'_>],
        stands_firm: bool,
    ) -> Vector {
        self.collide_where(state, links, stands_firm, |_| true)
    }

    /// The same, for the links that are `open`. The others keep their impulses.
    fn collide_where(
        &self,
        state: &CharacterState,
        links: &mut [Link<'_>],
        stands_firm: bool,
        is_open: impl Fn(&Link<'_>) -> bool,
    ) -> Vector {
        let (given, mut change) = (state.velocity_given(), Vector::ZERO);
        for link in links.iter_mut() {
            match is_open(link) {
                true => link.impulse = 0.0,
                false => change += self.recoil(state, link) * link.impulse,
            }
        }
        let count = links.iter().filter(|link| link.meets).count();
        for _ in 0..if count > 1 { EXCHANGES } else { 1 } {
            for i in 0..links.len() {
                let link = links[i];
                let recoil = if stands_firm { Vector::ZERO } else { self.recoil(state, &link) };
                let inverse_masses = link.inverse_mass - recoil.dot(link.inward);
                if !link.meets || !is_open(&link) || inverse_masses <= 0.0 {
                    continue;
                }
                let speed = link.speed_after(state.ride.velocity, links);
                let mut closing = (given + change).dot(link.inward) + link.walked - speed;
                if stands_firm {
                    closing += self.easing(state, &link);
                }
                links[i].impulse = (link.impulse + closing / inverse_masses).max(0.0);
                change += recoil * (links[i].impulse - link.impulse);
            }
        }
        change
    }

    /// Returns the impulse that it passes on to the floor or to what pins it. If it cannot bear that,
    /// those bodies get only what its legs can give.
    fn limit_to_strength(
        &self,
        state: &CharacterState,
        links: &mut [Link<'_>],
        is_held: bool,
    ) -> Real {
        let passed_on = |link: &Link<'_>| match link.braced {
            true => 1.0,
            false if state.is_grounded() => link.inward.dot(state.up).max(0.0),
            false => 0.0,
        };
        let borne: Real = links.iter().map(|link| link.impulse * passed_on(link)).sum();
        if !self.can_bear(state, borne) {
            let mut wedges = false;
            for link in links.iter_mut().filter(|link| passed_on(link) > SIDE) {
                link.impulse *= self.strength() / borne;
                wedges |= !link.braced && link.impulse > 0.0;
            }
            if wedges && !is_held {
                // They no longer squeeze it against the others. Its ride would take that for a push.
                self.collide_where(state, links, false, |link| passed_on(link) <= SIDE);
            }
        }
        borne
    }

    /// Adds to its load, and works some off.
    pub fn bear(&self, state: &mut CharacterState, impulse: Real) {
        let load = state.load + (impulse - self.strength()) / self.config.mass;
        state.load = load.max(0.0).min(BLOW * self.rules.radius);
    }
}
