//! Questions about the capsule's surroundings that move nothing.

use super::Movement;
use super::depenetrate::crushes;
use super::motion::Motion;
use super::touches::kind_of;
use super::{Request, Rules, TouchKind, scratch};
use crate::contact::Capsule;
use crate::nearby::{Among, Contact, Frame, Guard, Hit, Layer, Nearby, Region, Scope};
use crate::nearby::{Search, Source, Sweep};
use crate::tolerances::{HEADROOM, MANY_CONTACTS, SEAM};
use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::{Collider, ColliderHandle};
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
        let mut nearby = Nearby::new(&scope, search, frame, &mut memory.parts, capsule, region);
        nearby.gather();
        ask(&mut nearby)
    })
}

/// The contacts with each loose collider within `margin` of the capsule, in world space: its nearest
/// floor, and the nearest of the rest.
pub(crate) fn loose_neighbours(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    margin: Real,
) -> SmallVec<[(Contact, TouchKind); 16]> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let region = Region::at(&capsule, margin);
    let mut nearest = SmallVec::<[(Contact, TouchKind); 16]>::new();
    let keep = |contact: Contact| {
        let kind = kind_of(&contact, rules);
        let class = |it: &Contact, kind| (it.source.collider, kind == TouchKind::Floor);
        match nearest.iter_mut().rfind(|old| class(&old.0, old.1) == class(&contact, kind)) {
            Some(old) if contact.gap < old.0.gap => *old = (contact, kind),
            Some(_) => {}
            None => nearest.push((contact, kind)),
        }
    };
    look(scope, rules.search(Layer::Loose), frame, capsule, region, |nearby| {
        nearby.each_contact(&capsule, margin, keep);
    });
    nearest.iter_mut().for_each(|(contact, _)| *contact = contact.in_world(frame));
    nearest
}

/// The contacts within `margin` of the capsule, in world space, nearest first and without seams.
pub(crate) fn neighbours(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    margin: Real,
) -> SmallVec<[Contact; MANY_CONTACTS]> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let region = Region::at(&capsule, margin);
    let mut nearest = SmallVec::<[Contact; MANY_CONTACTS]>::new();
    let keep = |contact: Contact| {
        let hides = |a: &Contact, b: &Contact| {
            a.source.collider == b.source.collider && a.hides(b.point, SEAM * rules.slop)
        };
        let place = nearest.partition_point(|it| it.gap <= contact.gap);
        if place < MANY_CONTACTS && !nearest[..place].iter().any(|it| hides(it, &contact)) {
            nearest.retain(|it| it.gap <= contact.gap || !hides(&contact, it));
            nearest.truncate(MANY_CONTACTS - 1);
            nearest.insert(place, contact);
        }
    };
    look(scope, rules.search(Layer::Solid), frame, capsule, region, |nearby| {
        nearby.each_contact(&capsule, margin, keep);
    });
    nearest.iter_mut().for_each(|contact| *contact = contact.in_world(frame));
    nearest
}

/// What `pick` makes of the nearest contact within `margin` that it takes. Contacts are those that a move would
/// have, in world space.
pub(crate) fn find_near<T>(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    margin: Real,
    pick: impl Fn(Contact) -> Option<T>,
) -> Option<T> {
    Motion::run(rules, &scope, &Request::new(feet, Vector::ZERO), |motion| {
        let past_skin = margin - rules.skin + motion.touch_reach;
        let stance = motion.stance_within(motion.capsule.base, past_skin);
        motion.touched(stance).iter().find_map(|it| pick(it.in_world(motion.nearby.frame)))
    })
}

/// What stops a straight move by `delta`, in world space.
pub(crate) fn first_hit(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    delta: Vector,
) -> Option<Hit> {
    Motion::run(rules, &scope, &Request::new(feet, delta), |motion| {
        let (frame, start) = (motion.nearby.frame, motion.stance(motion.capsule.base));
        let hit = motion.cast(start, frame.to_frame(delta), motion.skin())?;
        Some(Hit { contact: hit.contact.in_world(frame), ..hit })
    })
}

/// Reports the overlaps at `feet` that a move did not see, since it took some bodies to be elsewhere.
#[cold]
pub(crate) fn own_up(movement: &mut Movement, rules: &Rules, scope: Scope<'_>, feet: Vector) {
    if movement.crushed {
        return;
    }
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let (region, reach) = (Region::at(&capsule, 0.0), rules.touch_reach(feet));
    look(scope, rules.search(Layer::Solid), frame, capsule, region, |nearby| {
        nearby.each_contact(&capsule, 0.0, |contact| match crushes(&contact, rules, reach) {
            true => movement.crush(),
            false => movement.stuck |= !movement.crushed && contact.overlaps(reach),
        });
    });
}

/// The first collider within `depth` below the capsule that `counts`, and how far below it is. `counts` is
/// also told whether the capsule could stand where it meets that.
pub(crate) fn beneath(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    depth: Real,
    counts: impl Fn(ColliderHandle, bool) -> bool,
) -> Option<(ColliderHandle, Real)> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let down = Sweep::bare(capsule, Vector::NEG_Y * depth, rules.slop);
    let (region, mut first) = (Region::around(&capsule, down.delta, 0.0), None::<Hit>);
    look(scope, rules.search(Layer::Solid), frame, capsule, region, |nearby| {
        nearby.each_hit(&down, |hit| {
            let Source { collider, walkable, .. } = hit.contact.source;
            let is_first = first.is_none_or(|it| hit.fraction < it.fraction);
            if is_first && walkable && counts(collider, hit.contact.normal.y >= rules.walkable) {
                first = Some(hit);
            }
        });
    });
    first.map(|hit| (hit.contact.source.collider, hit.fraction * depth))
}

/// The deepest overlap with a body, in world space.
pub(crate) fn overlap_with(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    body: RigidBodyHandle,
) -> Option<Contact> {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let search = Search { among: Among::Body(body), ..rules.search(Layer::Solid) };
    let ask = |nearby: &mut Nearby<'_>| nearby.nearest(&capsule, 0.0, 0.0);
    look(scope, search, frame, capsule, Region::at(&capsule, 0.0), ask).map(|it| it.in_world(frame))
}

/// The share of its `way` at which a `body` would meet the `whole` capsule of another character. parry's cast can be
/// off by more than a radius in a world of centimetres.
pub(crate) fn meeting(
    rules: &Rules,
    scope: Scope<'_>,
    whole: &Collider,
    (body, way): (RigidBodyHandle, Vector),
) -> Option<Real> {
    let shape = whole.shape().as_capsule()?;
    let frame = Frame::new(whole.translation(), (whole.rotation() * Vector::Y).normalize());
    let capsule = Capsule { base: shape.segment.a, length: shape.height(), radius: shape.radius };
    let back = Sweep::bare(capsule, -frame.to_frame(way), rules.slop);
    let search = Search { among: Among::Body(body), ..rules.search(Layer::Solid) };
    let mut first = None::<Real>;
    look(scope, search, frame, capsule, Region::around(&capsule, back.delta, 0.0), |nearby| {
        nearby.each_hit(&back, |hit| {
            first = Some(first.map_or(hit.fraction, |it| it.min(hit.fraction)));
        });
    });
    first
}

pub(crate) type Colliders = SmallVec<[ColliderHandle; 8]>;

/// The sensors that the capsule is in at `feet`, and those that it crossed on its way there. For each
/// set of sensors that moved as one, `ways` has the straight line back to where it was among them.
pub(crate) fn sensors(
    rules: &Rules,
    scope: Scope<'_>,
    feet: Vector,
    ways: impl Iterator<Item = (Among, Vector)>,
) -> (Colliders, Colliders) {
    let (frame, capsule) = (Frame::new(feet, rules.up), rules.capsule());
    let (mut inside, mut crossed) = (Colliders::new(), Colliders::new());
    for (among, way) in ways {
        let back = Sweep::bare(capsule, frame.to_frame(way), rules.slop);
        let region = Region::at(&capsule, way.length().min(rules.height));
        let search = Search { among, ..rules.search(Layer::Sensor) };
        look(scope, search, frame, capsule, region, |nearby| {
            let overlaps = nearby.nearest_of_each(&capsule, 0.0);
            inside.extend(overlaps.iter().map(|contact| contact.source.collider));
            nearby.each_hit(&back, |hit| {
                let sensor = hit.contact.source.collider;
                if !inside.contains(&sensor) && !crossed.contains(&sensor) {
                    crossed.push(sensor);
                }
            });
        });
    }
    for list in [&mut inside, &mut crossed] {
        list.sort_unstable_by_key(|collider| collider.into_raw_parts());
        list.dedup();
    }
    (inside, crossed)
}

/// Whether the capsule at `feet` has room to grow taller by `extra`.
pub(crate) fn has_headroom(rules: &Rules, scope: Scope<'_>, feet: Vector, extra: Real) -> bool {
    let capsule = rules.capsule();
    let head = Capsule::ball(capsule.axis(capsule.length), capsule.radius);
    let rise = Sweep::bare(head, Vector::Y * extra, rules.slop);
    let region = Region::at(&head, rules.skin);
    look(scope, rules.search(Layer::Solid), Frame::new(feet, rules.up), head, region, |nearby| {
        nearby.sweep(&Sweep { guard: Guard::at(HEADROOM * rules.skin), ..rise }).is_none()
    })
}
