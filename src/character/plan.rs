//! Works out one tick of a character, without changing anything.
//!
//! 1. Find how the platform underfoot moved.
//! 2. Crouch, or stand up if there is room.
//! 3. Turn the intent into a velocity.
//! 4. Exchange momentum with the dynamic bodies about to be met.
//! 5. Move, and take on the outcome.
//! 6. Leave or board a platform, and press on it.
//! 7. Note the events.

use super::events::Events;
use super::pushing::{Impulses, Pushing, lookout};
use super::state::{CharacterState, Jump};
use super::{Character, CharacterEvent, Intent, Report, UpdateOptions, WorldView};
use crate::error::{self, Error};
use crate::math::{level, wrap};
use crate::mover::survey::{self, Colliders};
use crate::mover::{Carry, Movement, Request, Rules, Support, travel_into};
use crate::nearby::{Layer, Mobility, Region, Scope, Scouted};
use crate::response::Solidity;
use rapier3d::math::{Real, Vector};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::pipeline::QueryFilter;

#[derive(Debug)]
pub(super) struct Plan {
    pub state: CharacterState,
    pub report: Report,
    pub impulses: Impulses,
    /// The other characters within its lookout.
    pub neighbours: Colliders,
}

/// The kinds of collider near enough to need a closer look.
#[derive(Default)]
struct Company {
    loose: bool,
    sensors: bool,
    scouted: Option<Scouted>,
}

impl Company {
    fn within(
        scope: &Scope<'_>,
        rules: &Rules,
        feet: Vector,
        reach: Real,
        characters: &mut Colliders,
    ) -> Self {
        let [low, high] =
            [feet + rules.up * rules.radius, feet + rules.up * (rules.height - rules.radius)];
        let region =
            Region { core: Aabb::new(low.min(high), low.max(high)), reach: rules.radius + reach };
        let mut company = Self::default();
        company.scouted = scope.scout(region, |source| {
            company.loose |= source.layer == Layer::Loose;
            company.sensors |= source.layer == Layer::Sensor;
            if (source.mobility, source.layer) == (Mobility::Character, Layer::Solid) {
                // One too many to keep shows as a full list.
                characters.extend(
                    (characters.len() < characters.inline_size()).then_some(source.collider),
                );
            }
        });
        company
    }
}

impl Plan {
    /// To stay as it is.
    #[inline]
    pub fn new(state: &CharacterState) -> Self {
        let movement = Movement::still(state.support, state.up);
        let report = Report { movement, platform_turn: 0.0, events: Events::new() };
        Self {
            state: state.clone(),
            report,
            impulses: Impulses::new(),
            neighbours: Colliders::new(),
        }
    }
}

impl Character {
    /// Fills in a plan that is [new](Plan::new) so far. It is large enough for a copy to show.
    /// The body must have passed its check.
    pub(super) fn plan(
        &self,
        plan: &mut Plan,
        world: &WorldView<'_>,
        intent: &Intent,
        options: &UpdateOptions<'_>,
    ) -> Result<(), Error> {
        self.rules.check_position(self.state.feet, "feet")?;
        let dt = error::time_step(options.dt.unwrap_or(world.parameters.dt))?;
        let wish = intent.wish(self.state.frame, self.config.speed)?;
        if dt > 0.0 {
            let groups = options.filter.groups.or(Some(self.config.collision_groups));
            let queries = world.queries(QueryFilter { groups, ..options.filter });
            let scope = Scope {
                hooks: options.hooks,
                own_body: Some(self.body.handle),
                ..Scope::new(&queries, dt)
            };
            // It weighs what a body of its mass would, unless the game does gravity by itself.
            let gravity = if world.gravity == Vector::ZERO {
                self.config.gravity
            } else {
                world.gravity.length()
            };
            self.advance(plan, scope, intent, wish, gravity)?;
        }
        Ok(())
    }

    #[inline]
    fn advance(
        &self,
        plan: &mut Plan,
        mut scope: Scope<'_>,
        intent: &Intent,
        wish: Vector,
        weight_gravity: Real,
    ) -> Result<(), Error> {
        let Plan { state, report, impulses, neighbours } = plan;
        let (config, dt, events) = (&self.config, scope.dt, &mut report.events);
        let ground = state.support.ground().copied();

        let leg = state.begin_ride(&config.riding, config.gravity, &self.rules, &scope);
        if config.riding.turn {
            state.yaw = wrap(state.yaw + leg.turn);
        }
        let feet = state.feet + leg.carry;
        scope.ridden = leg.body;
        state.drop_left = if intent.drop_through {
            4.0 * self.rules.skin + 0.25 * self.rules.radius
        } else {
            state.drop_left
        };
        scope.dropping = state.drop_left > 0.0;
        state.crouched = intent.crouch || (state.crouched && !self.can_stand(scope, feet));
        let rules = &self.shaped(state.crouched);

        let wish = if state.crouched && intent.is_stick() {
            wish * config.crouch_speed_factor
        } else {
            wish
        };
        let mut pushing = Pushing::new(config, rules, scope);
        let walked = [state.walk, state.made - state.skid - state.slide];
        let (belt, jumped) = self.steer(state, &scope, intent, wish);
        if jumped {
            events.push(CharacterEvent::Jumped);
            pushing.kick(state);
        }
        let reach = (state.velocity() + belt).length() * dt;
        let company = Company::within(
            &scope,
            rules,
            feet,
            lookout(rules) + reach.min(rules.height),
            neighbours,
        );
        let scope = Scope { scouted: company.scouted.as_ref(), ..scope };
        if company.loose {
            pushing.meet(state, feet, walked);
        }
        let mean_rise = if state.free { state.rise } else { state.fall(config, dt) };
        let rise = state.velocity().dot(state.up);
        let velocity = state.walk + state.skid + state.slide + belt + state.up * mean_rise;
        let translation = rules.check_move(velocity * dt, "velocity × dt")?;
        let slides = matches!(state.support, Support::Steep(_)) && !state.free;
        let request = Request {
            sliding: if slides { (state.slide + state.up * mean_rise) * dt } else { Vector::ZERO },
            carry: Carry::By(leg.carry),
            pivot: state.pivot,
            free: state.free,
            ..Request::new(state.feet, translation)
        };
        travel_into(&mut report.movement, rules, scope, &request);
        report.platform_turn = leg.turn;
        let on_head = self.leans_on_character(state, &scope);
        state.follow(config, &report.movement, belt, dt, |collider| pushing.has_met(collider));
        report.movement.support = state.support;
        state.pivot = report.movement.folded.then(|| state.feet + state.up * rules.radius);
        let movement = &report.movement;
        pushing.keep_pace(state);
        if on_head || self.leans_on_character(state, &scope) {
            state.slide = Vector::ZERO;
        }
        let descent = -(movement.translation - movement.carried).dot(state.up);
        state.drop_left = if state.is_grounded() || state.free {
            0.0
        } else {
            (state.drop_left - descent.abs()).max(0.0)
        };

        let left = state.support.ground().is_none() && ground.is_some();
        if left && config.riding.keep_velocity && !state.free {
            state.leave_with(leg.parting_velocity + belt, rules);
        }
        state.end_ride(rules, &scope, movement.translation - leg.carry);
        pushing.weigh(state, weight_gravity, ground.is_none().then_some(rise));

        state.note_move(events, movement, ground, rise, rules.skin);
        let touched = movement.touches().iter().map(|touch| touch.collider);
        state.note_touches(events, touched.chain(pushing.met()));
        let far = movement.translation.length() > lookout(rules);
        if company.sensors || far {
            let (inside, crossed) = survey::sensors(rules, scope, state.feet, movement.translation);
            state.note_sensors(events, inside, &crossed);
        } else if !state.sensors.is_empty() {
            state.note_sensors(events, Colliders::new(), &[]);
        }
        *impulses = pushing.impulses;
        Ok(())
    }

    fn can_stand(&self, scope: Scope<'_>, feet: Vector) -> bool {
        let crouched = self.shaped(true);
        survey::has_headroom(&crouched, scope, feet, self.rules.height - crouched.height)
    }

    /// Turns, jumps and runs. Returns the conveyor's velocity, and whether it jumped.
    fn steer(
        &self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        intent: &Intent,
        wish: Vector,
    ) -> (Vector, bool) {
        let (config, dt) = (&self.config, scope.dt);
        let frame = state.frame;
        let in_world = |wish: Vector| self.rules.in_plane(frame * wish);
        let heading =
            if self.rules.lock.is_some() { frame.inverse() * in_world(wish) } else { wish };
        state.turn(config, intent, heading, dt);
        state.set_free(intent.free.is_some());
        if state.free {
            state.glide(config, in_world(wish), intent.jump, dt);
            return (Vector::ZERO, false);
        }
        let surface = state
            .support
            .ground()
            .map(|ground| scope.response_to(ground.collider))
            .unwrap_or_default();
        let drops = intent.drop_through && surface.solidity == Solidity::OneWay;
        if drops {
            state.jump = Jump { held: intent.jump, ..Jump::default() };
        }
        let jumped = !drops && state.jump(config, intent.jump, dt);
        state.run(config, in_world(level(wish)), surface.traction, dt);
        if let Support::Steep(head) = state.support
            && self.leans_on_character(state, scope)
        {
            // A head is no floor, but one that is met dead centre would hold it for ever.
            let outward = head.normal.reject_from_normalized(state.up);
            let outward = self.rules.in_plane(if outward.length() > 1e-3 {
                outward
            } else {
                frame * Vector::ONE.with_y(0.0)
            });
            state.slide = outward.normalize_or_zero()
                * (self.rules.parting_speed() * head.normal.dot(state.up));
        }
        (self.rules.in_plane(surface.surface_velocity.reject_from_normalized(state.up)), jumped)
    }

    fn leans_on_character(&self, state: &CharacterState, scope: &Scope<'_>) -> bool {
        let Support::Steep(footing) = state.support else { return false };
        scope.source(footing.collider.into_raw_parts().0).is_some_and(|(source, _)| {
            (source.collider, source.mobility) == (footing.collider, Mobility::Character)
        })
    }
}
