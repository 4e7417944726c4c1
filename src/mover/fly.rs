//! A piece of a move through the air.

use super::Climbs;
use super::motion::Motion;
use super::trial::Trial;
use crate::math::level;
use crate::nearby::Contact;
use crate::planes::{Plane, Planes};
use crate::tolerances::{CLIP, OVERHANG, ROUNDS, TRACE};
use rapier3d::math::{Real, Vector};

impl Motion<'_> {
    /// Slides through the air, and stops if it comes down on a floor.
    pub fn fly(&mut self, mut trial: Trial, wanted: Vector) -> Trial {
        let rules = self.rules;
        let (mut remaining, mut left) = (wanted, 1.0);
        let (mut planes, mut fences) = (Planes::new(), Planes::new());
        for _ in 0..ROUNDS {
            let touched = self.touched(trial.stance);
            // A push at a wall that leans over it does not press a jump down, unless a roof or a slope turns that too.
            let is_wall = |it: &Contact| it.on_face && (-OVERHANG..=TRACE).contains(&it.normal.y);
            let others = || touched.iter().filter(|contact| !self.is_floor(contact));
            let fences_overhangs = wanted.y > 0.0 && others().all(is_wall);
            for contact in others() {
                let Some(plane) = self.plane(contact, rules.skin) else { continue };
                planes.add(plane);
                let is_climbed = match self.climbs {
                    Climbs::None => false,
                    Climbs::Characters => contact.is_character(),
                    Climbs::All => true,
                };
                let overhangs = plane.normal.y < -TRACE;
                if (fences_overhangs || !overhangs)
                    && !is_climbed
                    && let Some(fence) = fence(&plane, remaining.y.max(0.0))
                {
                    if wanted.y > 0.0 && !overhangs { planes.add(fence) } else { fences.add(fence) }
                }
                // `control` can ask for a slope that is neither climbed nor slid down.
                if contact.normal.y >= rules.grip && contact.source.walkable {
                    remaining.y = remaining.y.max(plane.lift(remaining).y.min(0.0));
                }
            }
            let mut aim = fences.clip(remaining);
            let mut allowed = planes.clip(aim);
            // What has no fence can turn a push that a fence has turned further, until it goes backward.
            let push = level(remaining);
            if aim != remaining
                && allowed.dot(push) < 0.0
                && planes.clip(level(aim)).dot(push) < 0.0
            {
                let both: Planes = planes.iter().chain(fences.iter()).copied().collect();
                aim = level(both.clip(push)).with_y(aim.y);
                allowed = planes.clip(aim);
            }
            // An overhang with no fence can turn a push up the face under it.
            if wanted.y <= 0.0
                && allowed.y > TRACE * allowed.length()
                && self.climbs == Climbs::None
            {
                allowed = planes
                    .iter()
                    .copied()
                    .chain([Plane::facing(Vector::NEG_Y)])
                    .collect::<Planes>()
                    .clip(aim);
            }
            if allowed != remaining {
                trial = self.collide(trial, &planes, [remaining, allowed], wanted * left);
                if !rules.slides {
                    break;
                }
                trial.slid |= allowed.y < -rules.slop && allowed.y > aim.y + rules.slop;
            }
            let is_entered = |it: &Contact| it.normal.dot(allowed) < -CLIP * allowed.length();
            if self.touched(trial.stance).iter().any(|it| self.rests_on_floor(it) && is_entered(it))
            {
                return Trial { landed: Some(left), ..trial };
            }
            if self.is_negligible(allowed, wanted) {
                break;
            }
            let (next, hit) = self.advance(trial.stance, allowed, self.skin());
            trial = trial.moved_to(next);
            let Some(hit) = hit else { break };
            let moved = allowed * hit.fraction;
            // What a face has borne of a fall is spent. Left over, it would look like a push, which a fence takes away,
            // and the fall would be made again.
            let is_borne = wanted.y < 0.0 && allowed.y > aim.y;
            remaining -= if is_borne { aim * hit.fraction } else { moved };
            left *= 1.0 - hit.fraction;
            (planes, fences) = (planes.after(moved), fences.after(moved));
        }
        trial
    }
}

/// The upright plane that stands where a wall or a steep face cuts the capsule's level, after a `rise`.
///
/// With these, pushing into a steep face does not climb it. A fall is clipped by them first, so that
/// the push does not slow its slide either.
fn fence(plane: &Plane, rise: Real) -> Option<Plane> {
    let offset = plane.offset - rise * plane.normal.y.max(0.0);
    Plane::scaled(level(plane.normal), offset)
}
