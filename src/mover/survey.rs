//! Questions about the capsule's surroundings that move nothing.

use super::{Rules, scratch};
use crate::contact::Capsule;
use crate::nearby::{Contact, Frame, Guard, Layer, Nearby, Region, Scope, Search, Sweep};
use crate::tolerances::HEADROOM;
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// Gathers `region` apart from any move that is under way, and hands it to `ask`.
pub(crate) fn look<T>(
    scope: Scope<'_>,
    search: Search,
    frame: Frame,
    capsule: Capsule,
    region: Region,
    ask: impl FnOnce(&mut Nearby<'_>) -> T,
) -> T {
    scratch::with(|memory| {
        let mut nearby = Nearby::new(scope, search, frame, &mut memory.parts, capsule, region);
        nearby.gather();
        ask(&mut nearby)
    })
}

/// The nearest contact with each loose collider within `margin` of the capsule, in world space.
pub(crate) fn loose_neighbours(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    margin: Real,
) -> SmallVec<[Contact; 16]> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let region = Region::around(&capsule, Vector::ZERO, margin);
    let ask = |nearby: &mut Nearby<'_>| nearby.nearest_of_each(&capsule, margin);
    let mut contacts = look(scope, rules.search(Layer::Loose), frame, capsule, region, ask);
    for Contact { near, .. } in &mut contacts {
        (near.point, near.normal) = (frame.point_to_world(near.point), frame.to_world(near.normal));
    }
    contacts
}

pub(crate) type Colliders = SmallVec<[ColliderHandle; 8]>;

/// The sensors that the capsule is in at `feet`, and those that it crossed on its way there by
/// `translation`, taken as a straight line.
pub(crate) fn sensors(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    translation: Vector,
) -> (Colliders, Colliders) {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let back = Sweep::bare(capsule, -frame.to_frame(translation), rules.slop);
    let region = Region::around(&capsule, Vector::ZERO, back.delta.length().min(rules.height));
    look(scope, rules.search(Layer::Sensor), frame, capsule, region, |nearby| {
        let overlaps = nearby.nearest_of_each(&capsule, 0.0);
        let inside: Colliders = overlaps.iter().map(|contact| contact.source.collider).collect();
        let mut crossed = Colliders::new();
        nearby.each_hit(&back, |hit| {
            let sensor = hit.contact.source.collider;
            if !inside.contains(&sensor) && !crossed.contains(&sensor) {
                crossed.push(sensor);
            }
        });
        (inside, crossed)
    })
}

/// Whether the capsule at `feet` has room to grow taller by `extra`.
pub(crate) fn has_headroom(rules: &Rules, scope: Scope<'_>, feet: Vector, extra: Real) -> bool {
    let capsule = rules.capsule();
    let head = Capsule::ball(capsule.axis(capsule.length), capsule.radius);
    let rise = Sweep::bare(head, Vector::Y * extra, rules.slop);
    let region = Region::around(&head, Vector::ZERO, rules.skin);
    look(scope, rules.search(Layer::Solid), Frame::new(feet, rules.up), head, region, |nearby| {
        nearby.sweep(&Sweep { guard: Guard::at(HEADROOM * rules.skin), ..rise }).is_none()
    })
}
