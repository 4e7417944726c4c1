//! What an inspector and a scene file need.

use crate::harness::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectDeserializerProcessor};
use bevy::reflect::serde::{ReflectSerializer, ReflectSerializerProcessor};
use bevy::reflect::{GetPath, ReflectRef, TypeRegistration, TypeRegistry};
use bevy_surefoot::surefoot::VelocityMode;
use bevy_surefoot::surefoot::moves::*;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serializer};
use std::any::TypeId;
use std::fmt::Debug;

fn every_move() -> Moves {
    (Moves::default().with_air_jump(AirJump::default().with_count(3)).with_dash(Dash::default()))
        .with_wall_slide(WallSlide::default())
        .with_wall_jump(WallJump::default())
        .with_crouch_jump(CrouchJump::default())
        .with_mantle(Mantle::default())
        .with_hang(Hang::default())
        .with_ladder(Ladder::default())
        .with_swim(Swim::default())
        .with_ledge_guard(LedgeGuard::default())
        .with_flat_foot(FlatFoot::default())
}

#[test]
fn an_edit_through_reflection_takes_effect() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    game.insert(hero, CharacterMoves(every_move()));
    let mut edit = |component: TypeId, path: &str, value: &dyn PartialReflect| {
        let mut component = game.world().get_reflect_mut(hero, component).unwrap();
        component.reflect_path_mut(path).unwrap().apply(value);
    };
    edit(TypeId::of::<CharacterController>(), ".0.speed", &2f32);
    edit(TypeId::of::<CharacterController>(), ".0.mover.height", &1.5f32);
    edit(TypeId::of::<CharacterMoves>(), ".0.air_jump.0.count", &7u8);
    edit(TypeId::of::<CharacterIntent>(), ".way", &Way::Stick { stick: Vec2::X, camera_yaw: 0.0 });
    game.run(1.0);
    let status = game.world().get_reflect(hero, TypeId::of::<CharacterStatus>()).unwrap();
    assert_near(*status.path(".feet").unwrap(), [2.0, SKIN, 0.0], 1e-3);
    assert_eq!(status.path(".height"), Ok(&1.5f32));
    assert_eq!(game.get::<CharacterBody>(hero).air_jumps_left(), 7);
}

/// Stands in for Bevy's `serialize` feature. The tests have only the features that the crate asks for.
struct Entities;

impl ReflectSerializerProcessor for Entities {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        _: &TypeRegistry,
        serializer: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        match value.try_downcast_ref::<Entity>() {
            Some(entity) => serializer.serialize_u64(entity.to_bits()).map(Ok),
            None => Ok(Err(serializer)),
        }
    }
}

impl ReflectDeserializerProcessor for Entities {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        if registration.type_id() != TypeId::of::<Entity>() {
            return Ok(Err(deserializer));
        }
        Ok(Ok(Box::new(Entity::from_bits(u64::deserialize(deserializer)?))))
    }
}

fn assert_saved_whole<T: Reflect + FromReflect + PartialEq + Debug>(game: &mut Game, value: T) {
    let registry = game.world().resource::<AppTypeRegistry>().read();
    assert!(registry.get_type_data::<ReflectComponent>(TypeId::of::<T>()).is_some());
    let text =
        ron::to_string(&ReflectSerializer::with_processor(&value, &registry, &Entities)).unwrap();
    let mut reader = ron::Deserializer::from_str(&text).unwrap();
    let read = ReflectDeserializer::with_processor(&registry, &mut Entities)
        .deserialize(&mut reader)
        .unwrap();
    assert_eq!(T::from_reflect(&*read), Some(value));
}

#[test]
fn each_component_is_saved_and_read_back_whole() {
    let (mut game, hero) = Game::with_hero(Pace::PLAIN);
    let dash = CharacterIntent { dash: true, hold: Some(hero), ..CharacterIntent::driven(Vec3::X) };
    game.insert(hero, (CharacterMoves(every_move()), dash));
    game.frame();
    let status = game.status(hero).clone();
    assert!(status.is_grounded() && status.current_move.is_some());

    let config = CharacterConfig::default().scaled(2.0).with_velocity_mode(VelocityMode::FromMove);
    let camera =
        FollowCamera { config: CameraConfig::default().scaled(2.0), ..FollowCamera::new(hero) };
    assert_saved_whole(&mut game, CharacterController(config));
    assert_saved_whole(&mut game, CharacterMoves(every_move().scaled(2.0)));
    assert_saved_whole(&mut game, CharacterMoves::default());
    assert_saved_whole(&mut game, dash);
    assert_saved_whole(&mut game, status);
    assert_saved_whole(&mut game, camera);
    assert_saved_whole(&mut game, Smoothing::NONE);
    assert_saved_whole(&mut game, ColliderResponse::ice(2.0));
    assert_saved_whole(&mut game, PartResponses(vec![ColliderResponse::ONE_WAY]));
}

fn reflected_fields(value: &dyn PartialReflect, names: &mut Vec<String>) {
    match value.reflect_ref() {
        _ if value.represents::<Vec3>() => {}
        ReflectRef::Struct(fields) => (0..fields.field_len()).for_each(|i| {
            names.extend(fields.name_at(i).map(str::to_owned));
            reflected_fields(fields.field_at(i).unwrap(), names);
        }),
        ReflectRef::TupleStruct(it) => reflected_fields(it.field(0).unwrap(), names),
        ReflectRef::Enum(it) => {
            it.field_at(0).into_iter().for_each(|it| reflected_fields(it, names))
        }
        _ => {}
    }
}

/// A field that surefoot gains must be listed for reflection too.
#[test]
fn every_field_of_a_config_is_reflected_but_its_groups() {
    fn unreflected(value: impl PartialReflect + Debug) -> Vec<String> {
        let mut reflected = Vec::new();
        reflected_fields(&value, &mut reflected);
        let text = format!("{value:#?}");
        let names =
            text.lines().filter_map(|line| Some(line.split_once(": ")?.0.trim().to_owned()));
        let is_missing = |name: &String| {
            reflected.iter().position(|it| it == name).map(|it| reflected.remove(it)).is_none()
        };
        names.filter(is_missing).collect()
    }
    let groups = ["collision_groups", "memberships", "filter", "test_mode"];
    assert_eq!(unreflected(CharacterController::default()), groups);
    assert_eq!(unreflected(CharacterMoves(every_move())), [""; 0]);
    assert_eq!(unreflected(FollowCamera::new(Entity::PLACEHOLDER)), [""; 0]);
}
