//! Questions about the capsule's surroundings that move nothing.

use super::{Rules, scratch};
use crate::contact::Capsule;
use crate::nearby::{Frame, Layer, Nearby, Region, Scope, Sweep};
use rapier3d::geometry::ColliderHandle;
use rapier3d::math::{Real, Vector};
use smallvec::SmallVec;

/// Gathers one layer within `margin` of the capsule, and hands it to `ask`.
pub(crate) fn look<T>(
    rules: &Rules,
    scope: Scope<'_>,
    layer: Layer,
    frame: Frame,
    capsule: &Capsule,
    margin: Real,
    ask: impl FnOnce(&mut Nearby<'_>) -> T,
) -> T {
    scratch::with(|scratch| {
        let region = Region::around(capsule, Vector::ZERO, margin);
        ask(&mut Nearby::new(
            scope,
            rules.sight(layer),
            frame,
            &mut scratch.parts,
            *capsule,
            region,
        ))
    })
}

/// The nearest point of a loose collider, in world space.
pub(crate) struct Neighbour {
    pub collider: ColliderHandle,
    pub point: Vector,
    pub normal: Vector,
    pub gap: Real,
}

/// Each loose collider within `margin` of the capsule at `feet`.
pub(crate) fn loose_neighbours(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    margin: Real,
) -> impl Iterator<Item = Neighbour> + use<> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let contacts = look(rules, scope, Layer::Loose, frame, &capsule, margin, |nearby| {
        nearby.nearest_of_each(&capsule, margin)
    });
    contacts.into_iter().map(move |contact| Neighbour {
        collider: contact.source.collider,
        point: frame.point_to_world(contact.point),
        normal: frame.to_world(contact.normal),
        gap: contact.gap,
    })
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
    look(
        rules,
        scope,
        Layer::Sensor,
        frame,
        &capsule,
        back.delta.length().min(rules.height),
        |nearby| {
            let inside: Colliders = nearby
                .nearest_of_each(&capsule, 0.0)
                .iter()
                .map(|contact| contact.source.collider)
                .collect();
            let mut crossed = Colliders::new();
            nearby.each_hit(&back, |hit| {
                let sensor = hit.contact.source.collider;
                if !inside.contains(&sensor) && !crossed.contains(&sensor) {
                    crossed.push(sensor);
                }
            });
            (inside, crossed)
        },
    )
}

/// Whether the capsule at `feet` has room to grow taller by `extra`.
pub(crate) fn has_headroom(rules: &Rules, scope: Scope<'_>, feet: Vector, extra: Real) -> bool {
    let capsule = rules.capsule();
    let head = Capsule::ball(capsule.axis(capsule.length), capsule.radius);
    let rise =
        Sweep { clearance: 0.25 * rules.skin, ..Sweep::bare(head, Vector::Y * extra, rules.slop) };
    look(rules, scope, Layer::Solid, Frame::new(feet, rules.up), &head, rules.skin, |nearby| {
        nearby.sweep(&rise).is_none()
    })
}
