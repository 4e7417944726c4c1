//! Contacts and sweeps against the `oracle` crate, in seeded random scenes. The plane solver meets
//! its oracle in the library's own tests.

use crate::harness::*;
use arena::levels::between;
use arena::shapes::{CONVEX_KINDS, KINDS, point, rotation, shape};
use fastrand::Rng;
use oracle::{Geometry, wide};

/// One random collider, offset from its body, and a random capsule.
struct Scene {
    stage: Stage,
    geometry: Geometry,
    config: MoverConfig,
}

impl Scene {
    fn new(random: &mut Rng, kind: u8) -> Self {
        let body =
            RigidBodyBuilder::fixed().pose(Pose::from_parts(point(random, 0.3), rotation(random)));
        let offset = Pose::from_parts(point(random, 0.3), rotation(random));
        let stage = Stage::ready(
            &Level::default()
                .with_body(body, ColliderBuilder::new(shape(random, kind, 1.0)).position(offset)),
        );
        let radius = between(random, 0.15, 0.6);
        let height =
            2.0 * radius + if random.u8(..5) == 0 { 0.0 } else { between(random, 0.0, 1.5) };
        let config = MoverConfig::default()
            .with_radius(radius)
            .with_height(height)
            .with_up(rotation(random) * Vector::Y);
        Self { geometry: Geometry::new(stage.world.colliders.iter()), stage, config }
    }

    fn capsule(&self, feet: Vector) -> oracle::Capsule {
        oracle::Capsule::standing(
            wide(feet),
            wide(self.config.up),
            self.config.height.into(),
            self.config.radius.into(),
        )
    }

    fn gap(&self, feet: Vector) -> Real {
        self.geometry.gap(self.capsule(feet), 10.0) as Real
    }
}

fn scenes(count: u64) -> impl Iterator<Item = (u8, u64, Rng, Scene)> {
    (0..KINDS).flat_map(move |kind| (0..count).map(move |seed| (kind, seed))).map(|(kind, seed)| {
        let mut random = Rng::with_seed(seed * 100 + u64::from(kind));
        let scene = Scene::new(&mut random, kind);
        (kind, seed, random, scene)
    })
}

#[test]
fn contacts_agree_with_the_oracle() {
    let (mut apart, mut buried) = (0, 0);
    for (kind, seed, mut random, scene) in scenes(60) {
        // The widest skin, so that contacts are reported from furthest away.
        let radius = scene.config.radius;
        let mover = Mover::new(scene.config.with_skin(radius)).unwrap();
        for _ in 0..60 {
            let feet = point(&mut random, 1.8) - scene.config.up * 0.5 * scene.config.height;
            let touches = mover.touches_at(&scene.stage.world.query_pipeline(), feet).unwrap();
            let case = format!("kind {kind}, seed {seed}, feet {feet}: {touches:?}");
            let Some(&truth) = scene.geometry.within(scene.capsule(feet), radius.into()).first()
            else {
                assert!(touches.iter().all(|touch| touch.gap > radius - 1e-5), "{case}");
                continue;
            };
            let ours = touches.first().expect(&case);
            assert!(ours.normal.is_normalized(), "{case}");
            if truth.gap > -0.9 * f64::from(radius) {
                apart += 1;
                assert!((f64::from(ours.gap) - truth.gap).abs() < 3e-5, "{case} against {truth:?}");
                let on_surface =
                    oracle::Capsule { a: wide(ours.point), b: wide(ours.point), radius: 0.0 };
                assert!(scene.geometry.gap(on_surface, 1.0) < 1e-4, "{case}");
                assert!(
                    kind >= CONVEX_KINDS || (wide(ours.normal) - truth.normal).norm() < 1e-3,
                    "{case} against {truth:?}"
                );
            } else if kind < CONVEX_KINDS {
                buried += 1;
                let after = scene.gap(feet - ours.normal * ours.gap);
                // A triangle is left along its normal, which may clear it with room to spare.
                let most = if matches!(kind, 5 | 6) { Real::MAX } else { 0.02 };
                assert!(
                    after > -1e-4 && after < most,
                    "{case}: the way out leaves a gap of {after}"
                );
            }
        }
    }
    assert!(apart > 15_000 && buried > 3000, "{apart} and {buried}");
}

#[test]
fn sweeps_agree_with_the_oracle() {
    use surefoot::control::{CharacterLength, KinematicCharacterController};
    let mut hits = 0;
    for (kind, seed, mut random, scene) in scenes(40) {
        let MoverConfig { up, skin, .. } = scene.config;
        let spec = Spec { mover: scene.config, ..Spec::default() };
        let offset = CharacterLength::Absolute(skin);
        let controller =
            KinematicCharacterController { up, offset, snap_to_ground: None, ..Default::default() };
        for _ in 0..25 {
            let feet = point(&mut random, 3.5);
            let by = (point(&mut random, 1.0) - feet) * between(&mut random, 0.3, 8.0);
            if scene.gap(feet) < 3.0 * skin {
                continue;
            }
            let mut first = None;
            let queries = scene.stage.world.query_pipeline();
            let movement = controller.move_shape(
                DT,
                &queries,
                &*spec.shape().0,
                &spec.pose(feet),
                by,
                |hit| first = first.or(Some(hit)),
            );
            let case = format!("kind {kind}, seed {seed}, from {feet} by {by}: {first:?}");
            let reaches =
                |gap: Real| scene.geometry.first_hit(scene.capsule(feet), wide(by), gap.into());
            // The first touch comes somewhere between the skin and half of it.
            match (reaches(1.3 * skin), reaches(0.49 * skin)) {
                (None, _) => {
                    assert!(first.is_none() && movement.translation.distance(by) < 1e-3, "{case}")
                }
                (Some(earliest), Some(latest)) => {
                    hits += 1;
                    let at = f64::from(
                        first.expect(&case).translation_applied.dot(by) / by.length_squared(),
                    );
                    assert!(
                        at > earliest - 1e-4 && at < latest + 1e-4,
                        "{case}: at {at}, not {earliest} to {latest}"
                    );
                }
                (Some(_), None) => {}
            }
            assert!(scene.gap(feet + movement.translation) > 0.45 * skin, "{case}");
        }
    }
    assert!(hits > 5000, "{hits}");
}

#[test]
fn a_buried_capsule_gets_out_of_every_shape() {
    for (kind, seed, mut random, scene) in scenes(40) {
        let mover = Mover::new(scene.config).unwrap();
        let mut feet = point(&mut random, 0.6) - scene.config.up * 0.5 * scene.config.height;
        for _ in 0..3 {
            feet += mover
                .move_by(&scene.stage.world.query_pipeline(), feet, Vector::ZERO)
                .unwrap()
                .translation;
        }
        assert!(scene.gap(feet) > -1e-3, "kind {kind}, seed {seed}: {}", scene.gap(feet));
    }
}

#[test]
fn the_api_takes_nalgebra_values() {
    use nalgebra::{Point3, Vector2, Vector3};
    let mut stage = Stage::ready(&Level::floor());
    let config = MoverConfig::default().with_up(Vector3::y());
    let movement = Mover::new(config)
        .unwrap()
        .move_by(
            &stage.world.query_pipeline(),
            Point3::new(0.0, 1.0, 0.0),
            Vector3::new(1.0, -2.0, 0.0),
        )
        .unwrap();
    assert!((Vector3::from(movement.translation) - Vector3::new(1.0, -0.99, 0.0)).norm() < 1e-4);

    let world = &mut stage.world;
    let mut hero =
        Character::spawn(world, CharacterConfig::default(), Vector3::new(9.0, 9.0, 9.0)).unwrap();
    hero.teleport(world, Point3::new(0.0, 0.01, 0.0)).unwrap();
    hero.update(world, Intent::velocity(Vector3::new(6.0, 0.0, 0.0))).unwrap();
    hero.update(world, Intent::camera_relative(Vector2::new(0.0, 0.6), 0.0)).unwrap();
    assert_at(hero.feet(), v(0.1, 0.01, -0.05), 1e-5);
    hero.knock_back(Vector3::y()).unwrap();
    assert_eq!(hero.velocity().y, 1.0);
}
