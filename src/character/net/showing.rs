//! Where to show a character whose states are older than the world around it.
//!
//! Its platform has gone on since, and it is shown ahead of its states by as much: its *lead*. Once it has flown
//! off that, it keeps the lead that it had. Where a landing or a gap in the states would make it jump, it *lags* by
//! the jump instead, and that fades.

use crate::character::CharacterState;
use crate::character::limits::JOLT;
use crate::math::{decay, wrap};
use crate::mover::Rules;
use crate::nearby::{Layer, Mobility, Region, Scope};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::Ray;
use rapier3d::math::{Real, Vector};

/// Per second. How fast a lag fades.
const LAG_RATE: Real = 8.0;
/// Radians. A lag in yaw that is smaller is over.
const SLIGHT_TURN: Real = 1e-3;
/// Seconds. No state is older than the world by more when it is first shown.
const OLDEST: Real = 1.0;

/// A place and a yaw, or a difference between two.
#[derive(Clone, Copy, Debug, Default)]
struct Stand {
    feet: Vector,
    yaw: Real,
}

impl Stand {
    fn of(state: &CharacterState) -> Self {
        Self { feet: state.feet, yaw: state.yaw }
    }

    fn plus(self, other: Self) -> Self {
        Self { feet: self.feet + other.feet, yaw: wrap(self.yaw + other.yaw) }
    }

    fn less(self, other: Self) -> Self {
        self.plus(other.times(-1.0))
    }

    fn times(self, factor: Real) -> Self {
        Self { feet: self.feet * factor, yaw: self.yaw * factor }
    }
}

/// What its lead is measured on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Base {
    /// It has none.
    World,
    Ride(RigidBodyHandle),
    /// In the air over no ride, or between two.
    Kept,
}

/// What one update leaves to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shown {
    pub tick: u64,
    /// It had no later state to go toward.
    pub waited: bool,
    base: Base,
    /// Where its ride had taken the earlier of its states.
    foothold: Option<Vector>,
    lead: Stand,
    /// Where its states and its lead put it, and how far that went in the update.
    wanted: Stand,
    step: Stand,
    lag: Stand,
}

impl Shown {
    /// The state to show at `share` of the way between two. `last` is none after a teleport.
    pub fn next(
        last: Option<Self>,
        (tick, waits): (u64, bool),
        states: [&CharacterState; 2],
        share: Real,
        rules: &Rules,
        scope: &Scope<'_>,
    ) -> (CharacterState, Self) {
        let plain = between(states, share);
        let on_ride = |then: &CharacterState| {
            let now = then.on_present_ride(rules, scope);
            // A state that it waits at grows ever older, and is followed from tick to tick.
            let most = JOLT * rules.height + then.ride.velocity.length() * scope.dt;
            let goes_on = |now: Vector| {
                last.and_then(|it| it.foothold).is_some_and(|it| it.distance(now) <= most)
            };
            now.filter(|(now, _)| goes_on(now.feet) || has_travelled([then, now], rules, scope))
        };
        let rides = states.map(on_ride);
        let foothold = rides[0].as_ref().map(|(now, _)| now.feet);
        let (mut state, base) = match rides {
            [Some((from, ride)), Some((to, other))] if ride == other => {
                (between([&from, &to], share), Base::Ride(ride))
            }
            [None, None] if states.iter().all(|it| it.is_held_up()) => (plain.clone(), Base::World),
            _ => (plain.clone(), Base::Kept),
        };
        let lead = match last {
            Some(last) if base == Base::Kept => last.lead,
            _ => Stand::of(&state).less(Stand::of(&plain)),
        };
        let wanted =
            if base == Base::Kept { Stand::of(&plain).plus(lead) } else { Stand::of(&state) };

        let (mut step, mut lag) = (Stand::default(), Stand::default());
        if let Some(last) = last {
            let goes_on = (base == last.base || base == Base::Kept) && (waits || !last.waited);
            step = if goes_on { wanted.less(last.wanted) } else { last.step };
            // Or rounding would keep its body awake.
            let is_over = last.lag.feet.length() < rules.slop && last.lag.yaw.abs() < SLIGHT_TURN;
            let jump = if goes_on { Stand::default() } else { last.wanted.plus(step).less(wanted) };
            lag = if is_over { jump } else { last.lag.plus(jump) }.times(decay(LAG_RATE, scope.dt));

            let (up, feet) = (state.up, wanted.feet + lag.feet);
            let fall = (last.wanted.feet + last.lag.feet - feet).dot(up).max(0.0);
            let depth = |truth| depth_in_floor(feet, up, fall, truth, rules, scope);
            let sunk = match base {
                // It may have come aboard from below where the deck is by now.
                Base::Ride(_) if base != last.base && state.is_grounded() => -lag.feet.dot(up),
                Base::Kept => depth(plain.feet),
                _ => depth(wanted.feet).min(-lag.feet.dot(up)),
            };
            lag.feet += up * sunk.max(0.0);
        }
        Stand { feet: state.feet, yaw: state.yaw } = wanted.plus(lag);
        (state, Self { tick, waited: waits, base, foothold, lead, wanted, step, lag })
    }
}

/// Whether a ride can have taken it from one state to the other. A platform that is teleported leaves it behind.
fn has_travelled([then, now]: [&CharacterState; 2], rules: &Rules, scope: &Scope<'_>) -> bool {
    let (lead, velocity) = (now.feet - then.feet, then.ride.velocity);
    let present = now.ride.anchor.map_or(velocity, |it| scope.velocity_at(it.collider, now.feet));
    let (way, speed) = velocity.normalize_and_length();
    let steady = way * lead.dot(way).clamp(0.0, speed * OLDEST);
    let most = JOLT * rules.height;
    // The step of a teleport gives it any velocity.
    let change = Some(present.distance(velocity)).filter(|it| it * scope.dt <= most);
    lead.distance(steady) <= most + change.unwrap_or(0.0) * OLDEST
}

/// How far `feet` have gone into a floor in falling by `fall`. It counts only as far as they are below `truth`, or as
/// the floor can have risen since: the character may really be dropping through it.
fn depth_in_floor(
    feet: Vector,
    up: Vector,
    fall: Real,
    truth: Vector,
    rules: &Rules,
    scope: &Scope<'_>,
) -> Real {
    let length = (fall + rules.radius).min(rules.height) + rules.skin;
    let ray = Ray::new(feet + up * (length - rules.skin), -up * length);
    let mut deepest: Real = 0.0;
    scope.queries.each_leaf(&Region::along(&ray), |leaf, _| {
        if let Some((source, floor)) = scope.source(leaf)
            && source.is_in(Layer::Solid)
            && source.mobility != Mobility::Character
            && let Some(share) = floor.shape().cast_ray(floor.position(), &ray, 1.0, true)
        {
            let rise = scope.velocity_at(source.collider, feet).dot(up).max(0.0);
            let most = (truth - feet).dot(up) + rise * OLDEST;
            deepest = deepest.max(((1.0 - share) * length).min(most));
        }
    });
    deepest
}

fn between([from, to]: [&CharacterState; 2], share: Real) -> CharacterState {
    let frame = if from.frame == to.frame { from.frame } else { from.frame.lerp(to.frame, share) };
    CharacterState {
        feet: from.feet + (to.feet - from.feet) * share,
        up: if from.up == to.up { from.up } else { (frame * Vector::Y).normalize() },
        frame,
        yaw: wrap(from.yaw + wrap(to.yaw - from.yaw) * share),
        ..from.clone()
    }
}
