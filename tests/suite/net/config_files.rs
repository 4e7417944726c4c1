//! Configs and intents through serde.

use crate::harness::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::fmt::Debug;
use surefoot::moves::{Dash, Moves};
use surefoot::net::IntentLimits;
use surefoot::{CameraConfig, MomentumConfig, VelocityMode};

fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(&value).unwrap()).unwrap(), value);
}

#[test]
fn configs_and_intents_survive_text_and_binary_formats() {
    let groups = InteractionGroups::new(Group::GROUP_3, Group::GROUP_32, InteractionTestMode::Or);
    let config = CharacterConfig::default()
        .with_mover(MoverConfig::default().with_up([0.1, 1.0, 0.0]).with_plane_lock(Vector::Z))
        .with_air_acceleration(Some(7.0))
        .with_velocity_mode(VelocityMode::FromMove)
        .with_momentum(MomentumConfig::KEPT)
        .with_collision_groups(groups);
    assert_survives(config.scaled(1.37));
    assert_survives(Moves::all().with_swim(None).scaled(1.37));
    assert_survives(CameraConfig::default().with_first_person(true).scaled(1.37));
    assert_survives(IntentLimits::default().with_jump_speed(Some(4.0)).with_free(true));
    assert_survives(Intent::velocity([1.0, 2.0, 3.0]).crouch(true).drop_through(true));
    assert_survives(super::compact::elaborate(ColliderHandle::from_raw_parts(3, 9)));
}

#[test]
fn a_field_that_is_left_out_has_its_default() {
    let file =
        json!({ "speed": 7, "mover": { "height": 1.4 }, "collision_groups": { "filter": 1 } });
    let config = CharacterConfig::default()
        .with_speed(7.0)
        .with_mover(MoverConfig::default().with_height(1.4))
        .with_collision_groups(InteractionGroups::all().with_filter(Group::GROUP_1));
    assert_eq!(serde_json::from_value::<CharacterConfig>(file).unwrap(), config);
    let moves = serde_json::from_str::<Moves>(r#"{ "dash": {} }"#).unwrap();
    assert_eq!(moves, Moves::default().with_dash(Dash::default()));
    let intent = serde_json::from_str::<Intent>(r#"{ "jump": true }"#).unwrap();
    assert_eq!(intent, Intent::idle().jump(true));
}

#[test]
fn a_format_that_names_types_has_their_public_names() {
    let file = "CharacterConfig(speed: 7, mover: MoverConfig(height: 1.4),
        collision_groups: InteractionGroups(filter: 1))";
    let config: CharacterConfig = ron::from_str(file).unwrap();
    assert_eq!((config.speed, config.mover.height), (7.0, 1.4));
    for file in ["Moves(dash: Some(Dash()))", "(dash: Some(()))"] {
        assert_eq!(ron::from_str(file), Ok(Moves::default().with_dash(Dash::default())));
    }
}

#[test]
fn an_error_gives_the_whole_path_once() {
    let error = serde_json::from_str::<Moves>(r#"{ "dash": { "distance": "far" } }"#).unwrap_err();
    assert!(error.to_string().starts_with("in `dash.distance`: invalid type"), "{error}");
    let error = serde_json::from_str::<Moves>(r#"{ "dash": true }"#).unwrap_err();
    assert!(error.to_string().contains("`{}` for its defaults"), "{error}");
}

/// The pointer and the name of each field, however deep.
fn fields(value: &Value, pointer: &str) -> Vec<(String, String)> {
    let own = value.as_object().into_iter().flatten().flat_map(|(name, inner)| {
        let pointer = format!("{pointer}/{name}");
        fields(inner, &pointer).into_iter().chain([(pointer, name.clone())])
    });
    own.collect()
}

/// Returns how many fields have a range.
fn assert_names_each_field<T: Serialize + DeserializeOwned + Debug>(value: T) -> usize {
    let (sound, mut ranged) = (serde_json::to_value(value).unwrap(), 0);
    let read =
        |file: &Value| serde_json::from_str::<T>(&file.to_string()).map_err(|it| it.to_string());
    for (pointer, name) in fields(&sound, "") {
        let with = |value: Value| {
            let mut file = sound.clone();
            *file.pointer_mut(&pointer).unwrap() = value;
            read(&file)
        };
        let error = with(json!("fast")).unwrap_err();
        assert!(error.contains(&name), "{pointer}: {error}");
        if let Err(error) = with(json!(-1e30)) {
            assert!(error.contains(&name), "{pointer}: {error}");
            ranged += usize::from(error.contains("must be"));
        }

        let mut file = sound.clone();
        let parent = file.pointer_mut(pointer.rsplit_once('/').unwrap().0).unwrap();
        let value = parent.as_object_mut().unwrap().remove(&name).unwrap();
        parent[format!("{name}z")] = value;
        let error = read(&file).unwrap_err();
        assert!(error.contains(&format!("`{name}z`")), "{pointer}: {error}");
    }
    ranged
}

#[test]
fn a_misspelt_field_or_a_bad_value_is_refused_by_name() {
    assert_eq!(assert_names_each_field(CharacterConfig::default()), 21);
    assert_eq!(assert_names_each_field(Moves::all()), 27);
    assert_eq!(assert_names_each_field(CameraConfig::default()), 10);
    assert_eq!(assert_names_each_field(IntentLimits::default()), 5);
    assert_eq!(assert_names_each_field(super::compact::elaborate(ColliderHandle::invalid())), 4);
}
