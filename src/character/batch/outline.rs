//! Which plans of a batch do not stand together.

use crate::character::body::Placing;
use crate::character::company::{OtherColliders, lookout};
use crate::character::plan::Effects;
use crate::character::state::Lull;
use crate::character::{Character, CharacterState, WorldView};
use crate::nearby::{Bounds, Region};
use crate::tolerances::TRACE;
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::parry::query::details::distance_segment_segment;
use rapier3d::parry::shape::Segment;
use std::cmp::Ordering;

/// All that the later steps need of a plan. In a large crowd, reading memory is what takes time.
#[derive(Default)]
pub(super) struct Outline {
    /// The index of its collider, unless that is gone.
    pub collider: Option<usize>,
    axis: [Vector; 2],
    radius: Real,
    skin: Real,
    /// It has moved with no walk, as on a slope.
    slips: bool,
    moved: Vector,
    pub neighbours: OtherColliders,
    /// See [`Others::closing`](crate::character::company::Others::closing).
    closing: Real,
    /// It must wait, whatever the others do.
    pub solitary: bool,
    pub placing: Option<Placing>,
}

/// Of two that would meet, the later waits. A small one may not have seen a large one, which then waits.
pub(super) fn must_wait(place: usize, outlines: &[Outline], places: &[usize]) -> bool {
    let own = &outlines[place];
    let mut others = own.neighbours.iter().filter_map(|collider| {
        let place = *places.get(*collider as usize)?;
        Some((place, outlines.get(place)?))
    });
    let is_seen_by =
        |other: &Outline| other.neighbours.iter().any(|it| Some(*it as usize) == own.collider);
    let yields = |i: usize, other| {
        Outline::turn(other, own).then(i.cmp(&place)).is_lt() || !is_seen_by(other)
    };
    own.solitary || others.any(|(i, other)| own.meets(other) && yields(i, other))
}

impl Outline {
    /// With nothing to place.
    #[inline(always)]
    pub fn of(
        character: &Character,
        state: &CharacterState,
        Effects { nudges, others }: &Effects,
        world: &WorldView<'_>,
    ) -> Self {
        let rules = character.shaped(state.crouched);
        // From where the others see it, which is where the step took its body.
        let seen = world.bodies.get(character.body()).map(|body| body.translation());
        let moved = seen.map_or(Vector::ZERO, |seen| state.feet - seen);
        let crowded = others.colliders.len() == others.colliders.inline_size();
        // It must see the marks that others make in this tick, even if its own have only just failed.
        let may_join = matches!(state.lull, Some(Lull::Waiting { .. }));
        Self {
            collider: Some(character.collider().into_raw_parts().0 as usize),
            axis: [rules.radius, rules.height - rules.radius]
                .map(|height| state.feet + state.up * height),
            radius: rules.radius,
            skin: rules.skin,
            slips: state.walk == Vector::ZERO && moved != Vector::ZERO,
            moved,
            neighbours: OtherColliders::from_slice(&others.colliders),
            closing: others.closing.unwrap_or(Real::MIN),
            // It may have gone further than the others looked.
            solitary: crowded
                || !nudges.is_empty()
                || may_join
                || moved.length() > 0.5 * lookout(&rules),
            placing: None,
        }
    }

    /// The one with more room ahead goes first, as in a queue. Their places break a tie.
    pub fn turn(&self, other: &Self) -> Ordering {
        let key = |it: &Self| [it.closing, it.axis[0].x, it.axis[0].y, it.axis[0].z];
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }

    fn meets(&self, other: &Self) -> bool {
        let (reach, closing) = (self.radius + other.radius, self.moved.distance(other.moved));
        // Nearer than this they conflict, and the next update restores the rest of the skin. Two that only slip
        // would then take the same room again, and never rest.
        let clearance = match self.slips && other.slips {
            true => (1.0 - TRACE) * self.skin.min(other.skin),
            false => 0.5 * self.skin,
        };
        // Two that move far against each other could end apart, but each past the other.
        let reach = reach + clearance + if closing > reach { closing } else { 0.0 };
        let [ours, theirs] = [self, other].map(|it| Bounds::between(it.axis[0], it.axis[1]));
        if !(Region { core: ours, reach: (1.0 + TRACE) * reach }).meets_bounds(theirs) {
            return false;
        }
        // In units of the reach, since parry's tolerances do not scale.
        let [ours, theirs] =
            [self, other].map(|it| it.axis.map(|end| (end - self.axis[0]) / reach));
        distance_segment_segment(&Pose::IDENTITY, &Segment::from(ours), &Segment::from(theirs))
            < 1.0
    }
}
