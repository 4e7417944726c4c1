//! Works out one tick of a character, without changing the world.
//!
//! 1. Find how its frame moved.
//! 2. Let the built-in moves rewrite the intent. Crouch, or stand up if there is room.
//! 3. Turn the intent into a velocity, ours or the game's, and give way to shoves.
//! 4. Go with the frame, and give way to what moved against it.
//! 5. Move, let the built-in moves place the feet, and take on the outcome.
//! 6. Note the events.
//! 7. Leave or board a platform.
//! 8. Exchange momentum with the bodies that it touches and stands on, or let them sleep.

use super::company::{Company, Others};
use super::limits::USUAL_FRICTION;
use super::props::{Core, Links, Nudges, Props};
use super::rest::{Given, Rest};
use super::riding::Carriage;
use super::seam::Outset;
use super::shoving::{self, Jostle};
use super::state::CharacterState;
use super::{Character, CharacterEvent, Intent, Report, UpdateOptions, VelocityMode, WorldRef};
use crate::error::Error;
use crate::math::wrap;
use crate::mover::impacts::Passage;
use crate::mover::{Movement, Pivot, Request, Rules, Support, Touch, survey, travel_into};
use crate::nearby::{Drift, Layer, Own, Scope};
use crate::response::Solidity;

use rapier3d::math::{Real, Vector};
use rapier3d::pipeline::QueryFilter;

/// What a tick comes to, beside the next state and the report.
#[derive(Default)]
pub(super) struct Effects {
    pub nudges: Nudges,
    pub others: Others,
}

impl Character {
    /// Goes on to its next state, and changes nothing in the world. `report` is [still](Report::still) so far, and
    /// is large enough for a copy to show. `before` is shown the character as it was, with its next state. The body
    /// must have passed its check.
    #[inline(always)]
    pub(super) fn plan(
        &mut self,
        report: &mut Report,
        world: &WorldRef<'_>,
        (intent, options): (&Intent, &UpdateOptions<'_>),
        effects: &mut Effects,
        before: impl FnOnce(&Self, &CharacterState, &Effects),
    ) -> Result<(), Error> {
        self.setup.rules.check_position(self.state.feet, "feet")?;
        let dt = world.time_step(options.dt)?;
        let wish = intent.wish(self.state.frame, self.setup.config.speed)?;
        let (queries, given) =
            (world.queries(self.filter(options)), Given { intent, wish, gravity: world.gravity });
        let UpdateOptions { hooks, stirring, .. } = *options;
        let scope = Scope { hooks, stirring, ..world.scope(&queries, dt) };
        if dt == 0.0
            || given.is_idle() && self.goes_on_resting(report, effects, world, scope, &given)
        {
            before(self, &self.state, effects);
            return Ok(());
        }
        let (mut state, mut rest) = (CharacterState::clone(&self.state), None);
        self.advance((&mut state, &mut rest), report, effects, world, scope, &given)?;
        before(self, &state, effects);
        *self.state = state;
        if rest.is_some() {
            self.state.rest = rest;
        }
        Ok(())
    }

    #[inline(never)]
    fn goes_on_resting(
        &self,
        report: &mut Report,
        effects: &mut Effects,
        world: &WorldRef<'_>,
        scope: Scope<'_>,
        given: &Given<'_>,
    ) -> bool {
        let drift = Carriage::default().drift(&self.setup.rules, self.state.feet, scope.dt);
        let own = self.own(world, &drift);
        self.rests_on(
            report,
            &mut effects.others,
            given,
            &Scope { own: Some(&own), drift, ..scope },
        )
    }

    #[inline(never)]
    fn advance(
        &self,
        (state, rest): (&mut CharacterState, &mut Option<Rest>),
        report: &mut Report,
        Effects { nudges, others }: &mut Effects,
        world: &WorldRef<'_>,
        scope: Scope<'_>,
        given @ &Given { intent, wish, .. }: &Given<'_>,
    ) -> Result<(), Error> {
        let Report { movement, platform_turn, events } = report;
        let (config, dt) = (&self.setup.config, scope.dt);
        let ground = state.support.ground().copied();
        let coasting = state.ride.velocity + state.velocity_given();
        let walked = [state.walk, state.made - state.skid - state.slide];

        let arrival = state.arrival_velocity();
        let hold = intent.seam.as_ref().and_then(|it| it.hold);
        let carriage @ Carriage { carry, .. } =
            state.begin_ride(config, &self.setup.rules, &scope, hold);
        self.setup.rules.check_move(carry, "velocity × dt")?;
        *platform_turn = carriage.turn;
        if config.riding.turn {
            state.yaw = wrap(state.yaw + carriage.turn);
        }
        let drift = carriage.drift(&self.setup.rules, state.feet, dt);
        let own = self.own(world, &drift);
        let dropping = intent.drop_through || self.is_dropping(state);
        let mut scope = Scope { own: Some(&own), drift, dropping, ..scope };
        let feet = state.feet + carry;
        let (moves, steered) = (self.moves_in_play(), &mut None);
        let (intent, wish) = match moves {
            Some(moves) => {
                let intent = steered.insert(self.steer(moves, state, &scope, feet, intent)?);
                (&*intent, intent.wish(state.frame, config.speed)?)
            }
            None => (intent, wish),
        };
        if intent.drop_through {
            self.begin_drop(state);
        }
        scope.dropping = self.is_dropping(state);
        state.crouched = intent.crouch || (state.crouched && !self.can_stand(scope, feet));
        let rules = &self.shaped(state.crouched);

        let mut props = Props::new(config, rules, world.gravity, dt, nudges);
        let mut outset = self.set_out(state, rules, &scope, feet, intent, wish)?;
        if let Some(moves) = moves {
            self.restrain(moves, state, &scope, feet, &mut outset)?;
        }
        if outset.jumped {
            events.push(CharacterEvent::Jumped);
        }
        if outset.kick > 0.0 {
            props.kick(state, &scope, outset.kick);
        }
        let rises = [state.velocity(), state.ride.velocity].map(|it| it.dot(state.up));
        let mut company = Company::new(rules, [state.feet, feet], outset.translation);
        company.scout(&scope, rules, [feet, outset.translation], others);
        let own = Own { is_thronged: others.is_throng(), ..own };
        let scope = Scope { own: Some(&own), scouted: Some(&company.scouted), ..scope };
        state.presence.badge.shoves = config.shoving;
        let shoved = config.shoving.then(|| {
            let wish = outset.wish + outset.stride.reject_from_normalized(state.up);
            let jostle = Jostle { config, rules, strength: own.strength, wish, others };
            state.jostle(&jostle, scope, feet) * dt
        });
        let sinking = state.way_to_debris(rules, &scope, feet);
        let translation = outset.translation + shoved.unwrap_or_default() + sinking;
        let translation = rules.check_move(translation, "velocity × dt")?;

        let (mut passage, handovers) = self.pass(state, scope, &company, &props, carry);
        if !passage.impacts.is_empty() || state.struck_by.is_some() {
            props.put_back(state, &scope, &mut passage);
        }
        props.hand_over(state, &handovers);
        let tumbling = props.tumbling(state, &scope, &company);
        let own = Own {
            tumbling: &tumbling,
            pushed: (passage.push != Vector::ZERO).then_some(state.presence.badge.pushed),
            ..own
        };
        let scope = Scope { own: Some(&own), held_back: &passage.held_back, ..scope };
        let is_alone = || company.neighbours.is_empty() && others.colliders.is_empty();
        if outset.sink > 0.0 && (passage.shift() != Vector::ZERO || !is_alone()) {
            outset.sink =
                self.room_to_sink(state, &scope, state.feet + passage.shift(), outset.sink)?;
        }
        let request = Request {
            sliding: passage.rest_of(outset.sliding),
            pivot: state.pivot.map(|centre| Pivot { centre, shift: passage.shift() }),
            free: state.free,
            climbs: outset.climbs,
            feet_height: -outset.sink,
            ..Request::new(state.feet + passage.shift(), passage.rest_of(translation))
        };
        match outset.snaps {
            true => travel_into(movement, rules, &scope, &request),
            false => travel_into(movement, &Rules { snap: 0.0, ..*rules }, &scope, &request),
        }
        let (scouted_as, mut rules, mut lift, reshaped) = (rules, rules, 0.0, &mut None);
        if let Some(moves) = moves {
            lift = self.settle(moves, state, &scope, &request, movement)?;
            rules = reshaped.insert(self.shaped(state.crouched));
            props.rules = rules;
        }
        passage.report(movement, rules);
        if !passage.held_back.is_empty() || own.mistaken.is_some() && !others.colliders.is_empty() {
            let (own, setbacks) = (Own { mistaken: None, ..own }, props.setbacks());
            let truth = Scope { own: Some(&own), held_back: &setbacks, ..scope };
            survey::own_up(movement, rules, truth, state.feet + movement.translation);
        }
        if let Some(shoved) = shoved {
            shoving::report(movement, &scope, outset.translation, shoved);
        }

        let is_among_props = company.in_layer(Layer::Loose).next().is_some();
        let core =
            is_among_props.then(|| Core::new(world, &self.body, &super::build(config, rules)));
        let mut links = match &core {
            Some(core) => props.links(state, scope, core, &passage, movement),
            None => Links::new(),
        };
        // What the push took over of its own move, it has made.
        outset.made_up = (translation - request.translation - state.up * lift) / dt;
        outset.is_plain &=
            config.velocity_mode == VelocityMode::Clipped || !is_softened(&scope, movement);
        self.arrive(state, &scope, movement, &links, &outset);
        state.note_drop(movement, lift);
        if config.momentum.off_lips {
            state.follow_slope(rules, ground.is_some(), movement);
        }
        state.note_move(events, movement, ground, rises, rules.skin);
        if moves.is_some() {
            let fall_speed = (-self.state.velocity().dot(state.up)).max(0.0);
            state.moves.note_changes(&self.state.moves, fall_speed, |event| events.push(event));
        }
        let met = links.iter().filter(|link| link.meets).map(|link| link.collider);
        state.note_touches(events, movement.touches().iter().map(|it| it.collider).chain(met));
        self.sense(state, events, scope, &company, movement.translation - carry, scouted_as);

        if ground.is_none() {
            outset.belt = Vector::ZERO;
        }
        self.change_frame(state, &scope, &carriage, &passage, movement, &outset);
        if carriage.is_fresh && !state.is_grounded() && state.ride.velocity == Vector::ZERO {
            state.presence.velocity = arrival.unwrap_or_default();
        }
        state.note_presses(&scope, &passage);
        state.pass_push_on(rules, &scope, &passage, movement);
        state.note_crush(events, movement);

        if let Some(core) = &core {
            props.yield_core(state, &scope, core, &company, &links);
            // Root motion pushes as a walk does, and is no velocity.
            let own = (outset.stride != Vector::ZERO).then_some(state.walk);
            state.walk += outset.stride;
            props.exchange(state, &scope, core, &mut links, walked);
            state.walk = own.unwrap_or(state.walk);
            props.note_shots(state, &links);
            props.await_bullets(state, &scope, &company);
        } else {
            (state.strain, state.load, state.presence.yields) = (0.0, 0.0, false);
            state.leaning = None;
        }
        let landing_rise = ground.is_none().then_some(rises[0] + rises[1]);
        let gravity = self.weight_gravity(world.gravity);
        props.weigh(state, &scope, gravity, landing_rise, movement, carriage.tilt);
        props.share_momentum(state, &scope, coasting);
        let is_idle = given.is_idle() && !outset.jumped;
        props.lull(state, &scope, (&company, others, &links), is_idle, &self.state);
        if !passage.held_back.is_empty() && state.body_left().is_some() {
            // No body is put back after all.
            survey::own_up(movement, rules, Scope { held_back: &[], ..scope }, state.feet);
        }
        props.see_striker_off(state, &scope);
        if is_among_props {
            props.note_sightings(state, &scope, &company);
        }
        if given.is_idle() && nudges.is_empty() {
            *rest = self.rest_after(
                (state, report),
                given,
                &scope,
                (&company, others),
                outset.translation,
            );
        }
        Ok(())
    }

    #[inline]
    pub(super) fn filter<'a>(&self, options: &UpdateOptions<'a>) -> QueryFilter<'a> {
        let groups = options.filter.groups.or(Some(self.setup.config.collision_groups));
        QueryFilter { groups, ..options.filter }
    }

    /// It weighs what a body of its mass would, unless the game does gravity by itself.
    #[inline]
    fn weight_gravity(&self, of_world: Vector) -> Real {
        if of_world == Vector::ZERO { self.setup.config.gravity } else { of_world.length() }
    }

    /// See [`Own::strength`].
    #[inline]
    pub(super) fn strength(&self, gravity: Vector) -> Real {
        let friction = (USUAL_FRICTION * self.weight_gravity(gravity)).max(Real::MIN_POSITIVE);
        self.setup.config.push_force / friction
    }

    #[inline]
    fn own<'a>(&self, world: &WorldRef<'a>, drift: &Drift) -> Own<'a> {
        // Not read from the body, which learns of a launch from a restore but not from the launch.
        let expected = self.state.body_velocity(self.setup.rules.radius);
        let is_mistaken = self.state.presence.badge.pushed == 0 && !drift.matches(expected);
        let own = Own::new(self.body.handle, world.joints, self.strength(world.gravity));
        Own { mistaken: is_mistaken.then_some(expected), ..own }
    }

    /// Takes on the outcome of the move.
    #[inline]
    fn arrive(
        &self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        movement: &mut Movement,
        links: &Links<'_>,
        outset: &Outset,
    ) {
        let last_head = state.head_under(scope).map(|it| it.collider);
        let yields =
            |it| links.iter().any(|link| link.collider == it && link.meets && !link.holds_up);
        if outset.takes_off {
            movement.support = Support::Air;
        }
        state.follow(&self.setup.config, movement, outset, scope.dt, yields);
        movement.support = state.support;
        state.pivot = movement.folded.then(|| state.centre(&self.setup.rules));
        state.note_heads(
            &self.setup.rules,
            scope,
            movement,
            last_head,
            outset.sliding != Vector::ZERO,
        );
    }

    /// Boards what it has come to stand on, or takes its frame into the air.
    #[inline]
    fn change_frame(
        &self,
        state: &mut CharacterState,
        scope: &Scope<'_>,
        carriage: &Carriage,
        passage: &Passage,
        movement: &Movement,
        outset: &Outset,
    ) {
        let (config, rules) = (&self.setup.config, &self.shaped(state.crouched));
        state.presence.velocity = Vector::ZERO;
        state.end_ride(
            config,
            rules,
            scope,
            carriage,
            outset,
            movement.translation - carriage.carry,
        );
        if state.is_grounded() {
            return;
        }
        if !(state.free && state.ride.anchor.is_some()) {
            state.clip_frame(rules, scope, passage, movement);
        }
    }

    fn can_stand(&self, scope: Scope<'_>, feet: Vector) -> bool {
        let crouched = self.shaped(true);
        let has_room = |feet| {
            survey::has_headroom(&crouched, scope, feet, self.setup.rules.height - crouched.height)
        };
        // What has pushed it, or has kept it from going with its ride, is likely to do so again.
        let shift = self.state.presence.velocity * scope.dt;
        has_room(feet) && (self.state.presence.badge.pushed == 0 || has_room(feet + shift))
    }
}

/// Whether a soft collider has pushed it, and left it its velocity.
fn is_softened(scope: &Scope<'_>, movement: &Movement) -> bool {
    let is_soft = |it: &Touch| {
        matches!(scope.response_to(it.collider, it.subshape).solidity, Solidity::Soft { .. })
    };
    movement.touches().iter().any(|it| !it.blocked && is_soft(it))
}
