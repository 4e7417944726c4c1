//! What a game can read of a character.

use crate::context::entity_at;
use crate::reflect;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_rapier3d::rapier::geometry::ColliderSet;
use surefoot::moves::Move;
use surefoot::{Character, Report};

/// A character after its last tick or teleport, in world space. To write it changes nothing. Until the entity has
/// its [`CharacterBody`](crate::CharacterBody), only the feet are set.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterStatus {
    /// Where it truly is. Its `Transform` is [smoothed](crate::Smoothing), and may be a little behind.
    pub feet: Vec3,
    /// The way it faces. 0 is −Z, and positive yaw turns left.
    pub yaw: f32,
    /// Its present height.
    pub height: f32,
    /// Its velocity. On the ground it leaves out the ground's own, and so suits a walk animation. It also
    /// leaves out a dash and root motion, unless the config's [`VelocityMode`](surefoot::VelocityMode) is `FromMove`.
    pub velocity: Vec3,
    /// The walkable ground that it stands on.
    pub ground: Option<Ground>,
    /// It is crouched, by choice or for lack of room.
    pub is_crouched: bool,
    /// It is squeezed, with no way out.
    pub is_crushed: bool,
    /// The built-in move that has it, for an animation.
    #[reflect(remote = reflect::OptionalMoveName)]
    pub current_move: Option<Move>,
    /// How far its platform turned about up in the last tick. Add it to a camera's yaw to turn with the platform.
    pub platform_turn: f32,
    /// The sensors that it is in.
    pub sensors: Vec<Entity>,
}

/// What a character stands on.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider's entity.
    pub collider: Entity,
    /// The index of its triangle, child or voxel: for footstep sounds.
    pub part: u32,
    /// Where the capsule meets it.
    pub point: Vec3,
    /// The normal of its surface there.
    pub normal: Vec3,
    /// Its velocity there, with a conveyor's.
    pub velocity: Vec3,
}

impl CharacterStatus {
    /// Whether it stands on walkable ground.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Marks it as changed only if it is. The sensors follow the events.
    pub(crate) fn update(
        this: &mut Mut<Self>,
        character: &Character,
        colliders: &ColliderSet,
        report: Option<&Report>,
    ) {
        let ground = character.support().ground().map(|footing| Ground {
            collider: entity_at(colliders, footing.collider),
            part: footing.subshape,
            point: footing.point,
            normal: footing.surface_normal,
            velocity: footing.velocity,
        });
        let sensors = std::mem::take(&mut this.bypass_change_detection().sensors);
        this.set_if_neq(Self {
            feet: character.feet(),
            yaw: character.yaw(),
            height: character.height(),
            velocity: character.velocity(),
            ground,
            is_crouched: character.is_crouched(),
            is_crushed: report.is_some_and(|it| it.movement.crushed && !it.movement.stuck),
            current_move: character.current_move(),
            platform_turn: report.map_or(0.0, |it| it.platform_turn),
            sensors: Vec::new(),
        });
        this.bypass_change_detection().sensors = sensors;
    }
}

/// Or a system that runs before the physics would see a new character at the origin.
pub(super) fn start_at_transform(
    mut world: DeferredWorld,
    HookContext { entity, .. }: HookContext,
) {
    let upward =
        std::iter::successors(Some(entity), |it| Some(world.get::<ChildOf>(*it)?.parent()));
    let feet =
        upward.map_while(|it| world.get::<Transform>(it)).fold(Vec3::ZERO, |feet, it| *it * feet);
    if let Some(mut status) = world.get_mut::<CharacterStatus>(entity) {
        status.feet = feet;
    }
}
