//! How characters know each other, and what each shows the others.
//!
//! An update sees other characters only through rapier's sets. A character's first collider is in no
//! solver group, so its solver filter means nothing to rapier, and holds the badge. That leaves
//! `user_data` to the game. That collider's material means nothing either, and holds a [`Drive`].

use crate::nearby::Queries;
use rapier3d::dynamics::RigidBody;
use rapier3d::geometry::{Collider, ColliderHandle, Group, InteractionGroups, ShapeType};
use rapier3d::math::{Real, Rotation, Vector};

/// The filter's upper half.
const SIGNATURE: u32 = 0x5F07_0000;
const CRUSHED: u32 = 0x100;
const SHOVES: u32 = 0x200;
const GIVES_WAY: u32 = 0x400;
const RIDES: u32 = 0x800;
const PARRIES: u32 = 0x1000;

/// What the body of a world saved with format 1 has in place of a badge.
const FORMAT_1_DOMINANCE: i8 = i8::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Badge {
    /// Its place in a line of characters that something stronger pushes along, from 1; else 0.
    pub pushed: u8,
    /// It is pushed, and has no room to give way.
    pub crushed: bool,
    /// It shoves and is shoved, and its collider has a [`Drive`].
    pub shoves: bool,
    /// Its drive is that of a shove, and against its own wish or without one.
    pub gives_way: bool,
}

/// What it shows beside its [`Badge`], and its state has elsewhere.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signs {
    /// It is on a platform, or has come from one.
    pub rides: bool,
    /// It has just turned a fast body, or has left that to the solver.
    pub parries: bool,
}

/// How a character that shoves is trying to go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drive {
    /// Within its frame, along its body's X and Z.
    pub velocity: [Real; 2],
    /// The mass behind that: its own, and that of those who shove it.
    pub heft: Real,
}

impl Drive {
    #[inline]
    pub fn of(collider: &Collider) -> Option<Self> {
        Badge::of(collider).filter(|badge| badge.shoves).map(|_| Self {
            velocity: [collider.friction(), collider.restitution()],
            heft: collider.contact_force_event_threshold(),
        })
    }

    pub fn show_on(self, collider: &mut Collider) {
        collider.set_friction(self.velocity[0]);
        collider.set_restitution(self.velocity[1]);
        collider.set_contact_force_event_threshold(self.heft);
    }

    /// `rotation` is its body's.
    pub fn in_world(self, rotation: Rotation) -> Vector {
        rotation * Vector::new(self.velocity[0], 0.0, self.velocity[1])
    }
}

impl Badge {
    pub fn solver_groups(self, Signs { rides, parries }: Signs) -> InteractionGroups {
        let flags = [
            (self.crushed, CRUSHED),
            (self.shoves, SHOVES),
            (self.gives_way, GIVES_WAY),
            (rides, RIDES),
            (parries, PARRIES),
        ];
        let flags: u32 = flags.into_iter().map(|(is_set, flag)| u32::from(is_set) * flag).sum();
        let bits = SIGNATURE | u32::from(self.pushed) | flags;
        InteractionGroups::none().with_filter(Group::from_bits_retain(bits))
    }

    #[inline]
    pub fn of(collider: &Collider) -> Option<Self> {
        let groups = collider.solver_groups();
        let bits = groups.filter.bits();
        (groups.memberships == Group::NONE && bits & 0xFFFF_0000 == SIGNATURE).then_some(Self {
            pushed: bits as u8,
            crushed: bits & CRUSHED != 0,
            shoves: bits & SHOVES != 0,
            gives_way: bits & GIVES_WAY != 0,
        })
    }
}

/// None is set on a collider that has no badge.
pub(crate) fn signs(collider: &Collider) -> Signs {
    let bits = Badge::of(collider).map_or(0, |_| collider.solver_groups().filter.bits());
    Signs { rides: bits & RIDES != 0, parries: bits & PARRIES != 0 }
}

/// Its core's contact skin, as a share of a character's skin.
pub(crate) const CORE_SKIN: Real = 0.5;

/// The skin of the character that a collider belongs to.
pub(crate) fn skin_of(collider: ColliderHandle, queries: Queries<'_>) -> Option<Real> {
    let (_, body) = queries.parent(queries.collider(collider)?)?;
    Some(queries.collider(*body.colliders().get(1)?)?.contact_skin() / CORE_SKIN)
}

/// The whole capsule of a character's body, and the core that stands in for it in the solver.
#[inline]
pub(crate) fn character_colliders<'a>(
    body: &RigidBody,
    collider: impl FnOnce(ColliderHandle) -> Option<&'a Collider>,
) -> Option<[ColliderHandle; 2]> {
    let &[whole, core, ..] = body.colliders() else {
        return None;
    };
    let is_marked = |first: &Collider| {
        let is_of_format_1 = body.dominance_group() == FORMAT_1_DOMINANCE
            && first.solver_groups() == InteractionGroups::none();
        (Badge::of(first).is_some() || is_of_format_1)
            && first.shape().shape_type() == ShapeType::Capsule
    };
    (body.is_kinematic() && collider(whole).is_some_and(is_marked)).then_some([whole, core])
}
