//! Restores the skin at the start of a move.
//!
//! The planes of a move only keep the capsule from going deeper. Whatever has come nearer than the
//! skin is dealt with here, by pushes of limited length, as far as there is room.

use super::Rules;
use super::motion::Motion;
use super::trial::Stance;
use crate::badge;
use crate::math::PI;
use crate::nearby::{Contact, Guard, Mobility, Nearby, Scope};
use crate::planes::Planes;
use crate::rigid::is_asleep;
use crate::tolerances::{
    CLIP, DEEP, DEPENETRATION_BUDGET, EVEN_STEPS, FIRM_PUSH, LEVERAGE, LONG_PUSH, PUSH_COST,
    ROUNDS, SCATTER, SHORTFALL, SKIN_LOST, YIELDING_PUSH,
};
use crate::yaw;
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// When there is no room for every skin, the earlier of these keep theirs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    FixedFloor,
    Fixed,
    FrameFloor,
    InFrame,
    Driven,
    Yielding,
}

impl Rank {
    const ALL: [Self; 6] = {
        use Rank::*;
        [FixedFloor, Fixed, FrameFloor, InFrame, Driven, Yielding]
    };
}

/// What one contact asks of a push.
#[derive(Clone, Copy)]
struct Claim {
    contact: Contact,
    rank: Rank,
    /// The distance from it that the push should gain. If negative, that much may be lost.
    gain: Real,
}

type Claims = SmallVec<[Claim; Planes::CAPACITY]>;

/// The most skin that is missing from anything that does not give way.
fn lack(claims: &Claims) -> Real {
    claims.iter().filter(|it| it.rank != Rank::Yielding).fold(0.0, |most, it| most.max(it.gain))
}

/// Whether it only lacks skin, and overlaps nothing firm.
fn is_squeeze(claims: &Claims, rules: &Rules) -> bool {
    lack(claims) <= rules.skin + rules.resting()
}

/// Whether nothing firm moves against the rest.
fn is_at_rest(claims: &Claims) -> bool {
    let mut firm = claims.iter().filter(|it| it.rank != Rank::Yielding).map(|it| &it.contact);
    let first = firm.clone().next().map(|it| it.source.mobility);
    firm.all(|it| it.is_still() && Some(it.source.mobility) == first)
}

/// Characters part by themselves, and the solver soon ends a loose body's shallow overlap.
#[inline]
pub(super) fn crushes(contact: &Contact, rules: &Rules, touch_reach: Real) -> bool {
    match contact.source.mobility {
        _ if !contact.overlaps(touch_reach) => false,
        Mobility::Fixed | Mobility::InFrame | Mobility::Driven => true,
        Mobility::Dynamic => contact.gap < -DEEP * rules.radius,
        Mobility::Character => false,
    }
}

impl Motion<'_> {
    /// Whether nothing has come nearer than the skin.
    #[inline(always)]
    pub fn has_skin(&self, stance: Stance) -> bool {
        let least =
            self.rules.skin - self.rules.slop - self.rounding.min(SKIN_LOST * self.rules.skin);
        self.touched(stance).iter().all(|contact| contact.gap >= least)
    }

    /// Also returns whether the capsule is stuck: still buried when the work of one move is spent.
    pub fn depenetrate(&mut self, mut start: Stance) -> (Stance, bool) {
        if let Some(own) = self.nearby.scope.own.filter(|own| own.is_thronged) {
            start = self.slide(start, self.own_way(own.body), self.skin()).stance;
        }
        if self.has_skin(start) {
            return (start, false);
        }
        let pushed = if self.nearby.partial { start } else { self.push_out(start) };
        let pushed = if self.is_worse(start, pushed) { start } else { pushed };
        let is_free = !self.nearby.partial && !self.is_crushed(pushed);
        if is_free { (pushed, false) } else { self.escape(start, pushed) }
    }

    /// Whether a push has left it worse off, so that the next would take it back. A contact can change its rank on the
    /// way, and then what each push grants is no progress.
    fn is_worse(&self, start: Stance, pushed: Stance) -> bool {
        let is_loose = |it: &Contact| it.source.mobility == Mobility::Dynamic;
        let touched = self.touched(start);
        if touched.iter().any(|it| !is_loose(it) && it.gap < 0.0) {
            false
        } else if touched.iter().any(|it| it.overlaps(self.touch_reach)) {
            self.loss([start, pushed], 0.0, is_loose) > self.touch_reach
        } else {
            self.squeezes_more(start, pushed)
        }
    }

    /// Whether a push among still things costs skin. That of the floors comes first.
    fn squeezes_more(&self, start: Stance, pushed: Stance) -> bool {
        let (skin, reach, way) = (self.rules.skin, self.touch_reach, [start, pushed]);
        let stays = |it: &Contact| it.is_still() && !it.source.gives_way() && !it.source.one_way;
        self.touched(start).iter().all(stays) && {
            let floors = self.loss(way, skin, |it| stays(it) && self.is_floor(it));
            floors > reach || floors >= -reach && self.loss(way, skin, stays) > reach
        }
    }

    /// How much more of `gap` it lacks at the end of a `way`, from the nearest contact that `counts`.
    fn loss(&self, way: [Stance; 2], gap: Real, counts: impl Fn(&Contact) -> bool) -> Real {
        let [before, after] = way.map(|stance| {
            let counted = self.touched(stance).iter().filter(|it| counts(it));
            counted.fold(gap, |least, it| least.min(it.gap))
        });
        before - after
    }

    pub fn is_crushed(&self, stance: Stance) -> bool {
        self.touched(stance).iter().any(|contact| self.is_crushing(contact))
    }

    #[inline]
    pub fn is_thronged(&self) -> bool {
        self.nearby.scope.own.is_some_and(|own| own.is_thronged)
    }

    /// Whether it is in an overlap that is no crush.
    pub fn is_parting(&self, stance: Stance) -> bool {
        self.is_thronged()
            || self.touched(stance).iter().any(|contact| contact.overlaps(self.touch_reach))
    }

    pub fn is_crushing(&self, contact: &Contact) -> bool {
        crushes(contact, self.rules, self.touch_reach)
    }

    /// Pushes along the contacts' normals, until nothing firm is left in the skin.
    pub fn push_out(&mut self, start: Stance) -> Stance {
        let (rules, mut stance) = (self.rules, start);
        // Characters that overlap part calmly.
        let parting = rules.parting_speed() * self.nearby.scope.dt;
        let others = self.touched(start).iter().filter(|near| near.is_character());
        let from_characters = others.map(|near| near.gap + parting).fold(rules.skin, Real::min);

        let mut claims = self.claims(self.touched(start).iter().copied(), from_characters);
        let pushes = (DEPENETRATION_BUDGET / (PUSH_COST * self.nearby.cost())).clamp(1, ROUNDS);
        for _ in 0..pushes {
            let push = self.best_push(&claims, self.scatter(stance));
            if push.length() <= rules.slop {
                return stance;
            }
            let next = self.sweep(stance, push, self.guard_for(&claims, push)).0;
            // A one-way surface may hold it only so near. It would fall back in every other move.
            let is_lost = |it: &Claim| {
                let holds = |now: &Contact| now.source.collider == it.contact.source.collider;
                it.contact.source.one_way && !self.touched(next).iter().any(holds)
            };
            let mut lacking = claims.iter().filter(|it| it.gain > rules.resting()).peekable();
            if lacking.peek().is_some() && lacking.all(is_lost) {
                return stance;
            }
            // Short of an overlap, floors that it has left still count, or it would swing over a crease.
            let is_squeeze = is_squeeze(&claims, rules);
            let is_floor = |rank| matches!(rank, Rank::FixedFloor | Rank::FrameFloor);
            claims.retain(|it| is_squeeze && is_floor(it.rank) && it.contact.on_face);
            let left = claims.iter().map(|it| it.contact.after(next.base - stance.base));
            claims = self.claims(self.touched(next).iter().copied().chain(left), from_characters);
            stance = next;
            if lack(&claims) <= rules.resting() {
                // After a long push, it comes back toward the start as far as there is room.
                let back = start.base - stance.base;
                let is_long = back.length() > LONG_PUSH * rules.radius;
                let hit = is_long.then(|| self.cast(stance, back, self.skin())).flatten();
                return hit.map_or(stance, |hit| self.stance_at_hit(stance, back, &hit));
            }
        }
        stance
    }

    fn claims(&self, mut contacts: impl Iterator<Item = Contact>, from_characters: Real) -> Claims {
        let (skin, walkable) = (self.rules.skin, self.rules.walkable);
        let Scope { own, queries, .. } = *self.nearby.scope;
        let insists = |it: &Contact| {
            own.is_some_and(|own| own.insists_on(queries.known_collider(it.source.collider)))
        };
        let is_pushed = own.is_some_and(|own| own.pushed.is_some());
        let claim = |contact: Contact| {
            let (rank, gap) = match contact.source.mobility {
                Mobility::Fixed if self.is_floor(&contact) => (Rank::FixedFloor, skin),
                Mobility::Fixed => (Rank::Fixed, skin),
                Mobility::InFrame if self.is_floor(&contact) => (Rank::FrameFloor, skin),
                Mobility::InFrame => (Rank::InFrame, skin),
                Mobility::Driven => (Rank::Driven, skin),
                Mobility::Dynamic if contact.normal.y >= walkable => (Rank::Yielding, skin),
                // What pushes it along pushes a loose body ahead of it too, and does not squeeze it up that.
                Mobility::Dynamic if is_pushed && !self.is_crushing(&contact) => {
                    (Rank::Yielding, -DEEP * self.rules.radius)
                }
                // rapier's solver lets a loose body rest inside the skin. Restoring the skin would
                // let the lightest of them shove the character along.
                Mobility::Dynamic => {
                    (Rank::Yielding, contact.gap.clamp(-self.leaving(&contact), skin))
                }
                Mobility::Character if insists(&contact) => (Rank::Yielding, contact.gap.min(skin)),
                // Backing off to a wider skin than the other's, it could be walked along by it.
                Mobility::Character => {
                    let theirs = badge::skin_of(contact.source.collider, queries).unwrap_or(skin);
                    (Rank::Yielding, contact.gap.max(from_characters.min(theirs)).min(skin))
                }
            };
            Claim { contact, rank, gain: gap - contact.gap }
        };
        let mut claims: Claims = contacts.by_ref().take(Planes::CAPACITY).map(claim).collect();
        // However many things press on it, they must not push it into the level.
        let is_fixed = |it: &Contact| it.source.mobility == Mobility::Fixed;
        for contact in contacts.filter(is_fixed) {
            let Some(last) = claims.iter_mut().rfind(|it| !is_fixed(&it.contact)) else { break };
            *last = claim(contact);
        }
        claims
    }

    /// How far a contact's body draws away by itself in the next step. To leave a trace of one that sleeps would
    /// wake it.
    fn leaving(&self, contact: &Contact) -> Real {
        let Nearby { scope, frame, .. } = &self.nearby;
        let parent = scope.queries.parent(scope.queries.known_collider(contact.source.collider));
        if parent.is_some_and(|(_, body)| is_asleep(body)) {
            return self.touch_reach;
        }
        let velocity =
            scope.relative_velocity(&contact.source, frame.point_to_world(contact.point));
        (-frame.to_frame(velocity).dot(contact.normal) * scope.dt).max(0.0)
    }

    /// The push that gives each contact as much of its claim as there is room for.
    fn best_push(&self, claims: &Claims, scatter: Vector) -> Vector {
        let rules = self.rules;
        let deepest = claims.iter().map(|claim| claim.gain).fold(0.0, Real::max);
        // Straight up out of the floors, or the capsule would creep down every slope.
        let floors = claims.iter().filter(|claim| self.is_floor(&claim.contact));
        let lift = floors.map(|floor| floor.gain / floor.contact.normal.y).fold(0.0, Real::max);
        let (target, pressed) = (Vector::Y * lift + scatter, lack(claims) > rules.resting());
        let gentle = lift + YIELDING_PUSH * deepest;
        let firm = match pressed {
            true => gentle.max(lift + FIRM_PUSH * lack(claims) + rules.radius),
            false => gentle,
        };
        let is_yielded_to = claims.iter().any(|it| it.rank == Rank::Yielding);
        // Between still walls that are all but parallel, more skin lies far along the slot and is not worth the way.
        let is_squeeze = is_squeeze(claims, rules);
        let is_slot = is_squeeze && is_at_rest(claims);
        let solve = |claims: &Claims, reach: Real| {
            let gains = claims.iter().map(|claim| (&claim.contact, claim.gain));
            self.push_gaining(gains, target).filter(|push| push.length() <= reach)
        };
        // A trace of skin is not worth a long way out of a wedge.
        let trace = self.touch_reach.min(SKIN_LOST * rules.skin);
        // Whether the last trace that a push gains is worth its way. `lesser` is what would do without that.
        let is_worth = |push: &Vector, lesser: &dyn Fn() -> Claims| {
            let (way, most) = (push.distance(target), LEVERAGE * trace);
            let lesser = || solve(&lesser(), Real::MAX).map_or(way, |it| it.distance(target));
            !is_slot || way <= most || way - lesser() <= most
        };
        let whole = if is_yielded_to { gentle } else { firm };
        let all_but_a_trace =
            || claims.iter().map(|it| Claim { gain: it.gain - trace, ..*it }).collect();
        if deepest <= trace {
            return solve(claims, self.touch_reach).unwrap_or_default();
        } else if let Some(push) = solve(claims, whole).filter(|it| is_worth(it, &all_but_a_trace))
        {
            return push;
        }

        // Start from what staying put grants: nothing firm is entered, or entered further.
        let anything = -deepest - rules.height;
        let modest = |claim: &Claim| match claim.rank {
            Rank::Yielding => Claim { gain: anything, ..*claim },
            _ => Claim { gain: (-claim.contact.gap).min(0.0), ..*claim },
        };
        let (mut granted, mut push): (Claims, _) =
            (claims.iter().map(modest).collect(), Vector::ZERO);
        // A loose body does not squeeze it into another character.
        let characters = claims.iter().filter(|it| it.contact.is_character());
        let between = characters.map(|it| it.gain).fold(0.0, Real::max);
        for rank in Rank::ALL {
            if claims.iter().all(|claim| claim.rank != rank) {
                continue;
            }
            // All of one rank go short by the same amount. Find the least that works, by halves.
            let short_by = |shortfall: Real| -> Claims {
                let grant = |(had, claim): (&Claim, &Claim)| {
                    let is_spared = is_squeeze && claim.contact.is_character();
                    let shortfall = if is_spared { shortfall.min(between) } else { shortfall };
                    let gain = if claim.rank == rank { claim.gain - shortfall } else { anything };
                    Claim { gain: had.gain.max(gain), ..*had }
                };
                granted.iter().zip(claims).map(grant).collect()
            };
            let reach = if rank == Rank::Yielding { gentle.max(push.length()) } else { firm };
            let (mut works, mut fails, mut shortfall) = (deepest - anything, 0.0, 0.0);
            while works - fails > SHORTFALL * rules.slop + CLIP * deepest {
                let found = solve(&short_by(shortfall), reach);
                match found.filter(|it| is_worth(it, &|| short_by(shortfall + trace))) {
                    Some(found) => (push, works) = (found, shortfall),
                    None => fails = shortfall,
                }
                shortfall = works.midpoint(fails);
            }
            granted = short_by(works);
        }
        // With no room for all of the skin, to chase a trace of it would be to creep.
        let helps = |it: &Claim| it.gain.min(it.contact.normal.dot(push)) > trace;
        let is_idle = is_squeeze && !is_yielded_to && !claims.iter().any(helps);
        if is_idle { Vector::ZERO } else { push }
    }

    /// A push goes through what is overlapped already. A firm overlap takes it right up to a surface, or into what
    /// gives way. Otherwise what it meets keeps as much skin as any contact, but for a loose body in a short push.
    fn guard_for(&self, claims: &Claims, push: Vector) -> Guard {
        if claims.iter().any(|claim| claim.rank != Rank::Yielding && claim.contact.gap < 0.0) {
            return Guard { gap: 0.0, ignores: |it| it.gap < 0.0 || it.source.gives_way() };
        }
        // One that is parting from a character makes its neighbours part too.
        let is_parting =
            |it: &Claim| it.contact.is_character() && it.contact.gap < -self.touch_reach;
        let is_buried = claims.iter().any(|it| self.is_crushing(&it.contact));
        let ignores: fn(&Contact) -> bool = match claims.iter().any(is_parting) {
            _ if push.length() > DEEP * self.rules.radius && (lack(claims) > 0.0 || is_buried) => {
                |it| it.gap < 0.0 && it.source.mobility != Mobility::Dynamic
            }
            true => |it| it.gap < 0.0 || it.source.gives_way(),
            false => |it| it.gap < 0.0 || it.source.mobility == Mobility::Dynamic,
        };
        let solid = claims.iter().map(|claim| &claim.contact).filter(|it| !ignores(it));
        let least = solid.map(|it| it.gap + it.normal.dot(push)).fold(self.rules.skin, Real::min);
        Guard { gap: (least - self.rules.resting()).max(SKIN_LOST * self.rules.skin), ignores }
    }

    /// Characters spawned in one place would part along one line, and jam in it. So each leans its own
    /// way.
    fn scatter(&self, stance: Stance) -> Vector {
        let (rules, scope) = (self.rules, self.nearby.scope);
        let is_deep = |contact: &Contact| contact.is_character() && contact.gap < -rules.radius;
        let Some(own) = scope.own.filter(|_| self.touched(stance).iter().any(is_deep)) else {
            return Vector::ZERO;
        };
        self.own_way(own.body).normalize_or_zero()
            * (SCATTER * rules.parting_speed() * scope.dt).min(rules.radius)
    }

    /// One tick's parting, along a line of the body's own. The ways of all bodies fill a disc evenly.
    #[cold]
    fn own_way(&self, body: RigidBodyHandle) -> Vector {
        let index = f64::from(body.into_raw_parts().0) + 1.0;
        let [turn, area] = EVEN_STEPS.map(|step| (index * step).fract() as Real);
        let length = (self.rules.parting_speed() * self.nearby.scope.dt).min(self.rules.radius);
        self.in_plane(yaw::forward(2.0 * PI * turn) * (area.sqrt() * length))
    }
}
