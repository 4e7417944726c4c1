//! What the mover meets and leaves alone: custom shapes, filters, any up, any unit, and burial.

use crate::harness::*;
use arena::level::voxel_columns;
use surefoot::rapier3d::parry::bounding_volume::BoundingSphere;
use surefoot::rapier3d::parry::query::details::NormalConstraints;

/// A game's own shape, which shows only some of what the shape inside it can do.
#[derive(Clone)]
struct Custom {
    inner: SharedShape,
    support_map: bool,
    composite: bool,
}

impl RayCast for Custom {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max: Real,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.inner.cast_local_ray_and_get_normal(ray, max, solid)
    }
}

impl PointQuery for Custom {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.inner.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.inner.project_local_point_and_get_feature(point)
    }
}

impl CompositeShape for Custom {
    fn map_part_at(
        &self,
        id: u32,
        visit: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        self.inner.as_composite_shape().unwrap().map_part_at(id, visit);
    }

    fn bvh(&self) -> &Bvh {
        self.inner.as_composite_shape().unwrap().bvh()
    }
}

impl Shape for Custom {
    fn compute_local_aabb(&self) -> Aabb {
        self.inner.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.inner.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    fn mass_properties(&self, density: Real) -> MassProperties {
        self.inner.mass_properties(density)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> Real {
        0.0
    }

    fn ccd_angular_thickness(&self) -> Real {
        0.0
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.inner.as_support_map().filter(|_| self.support_map)
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        self.composite.then_some(self)
    }
}

#[test]
fn custom_shapes_are_floors_and_walls() {
    let blocks = [
        Block::between([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]),
        Block::between([0.0, 0.0, -9.0], [0.1, 3.0, 9.0]),
    ];
    for (build, support_map, composite) in [
        (Build::Cuboids, true, false),
        (Build::Cuboids, false, false),
        (Build::Compound, false, true),
        (Build::Compound, false, false),
    ] {
        let disguise = |level: Level, collider: ColliderBuilder| {
            let custom = Custom { inner: collider.shape.clone(), support_map, composite };
            level.with(ColliderBuilder::new(SharedShape::new(custom)).position(collider.position))
        };
        let level = build.colliders(&blocks).into_iter().fold(Level::default(), disguise);
        for speed in [3.0, 60.0] {
            let mut run = Case::plain(Driver::Control, scene_spec())
                .within(level.clone(), v(-3.0, 1.0, -3.0))
                .noting((build, support_map, composite, speed));
            run.wait(1.0);
            assert_at(run.feet(), v(-3.0, 0.01, -3.0), 1e-3);
            run.walk(v(speed, 0.0, speed), 6.0 / speed);
            assert_at(
                run.feet(),
                v(-0.31, 0.01, 3.0),
                if build == Build::Compound && !composite { 0.1 } else { 1e-3 },
            );
        }
    }
}

#[test]
fn sensors_and_disabled_or_filtered_colliders_never_block() {
    let wall = || Block::wall(3.0).cuboid();
    let groups = |group| InteractionGroups::all().with_memberships(group).with_filter(group);
    let mut stage = Stage::ready(
        &Level::default()
            .with(wall().collision_groups(groups(Group::GROUP_2)))
            .with(wall().sensor(true)),
    );
    let handle = stage.colliders[0];
    let mover = Mover::new(MoverConfig::default()).unwrap();
    let passes = |world: &PhysicsWorld, filter: QueryFilter<'_>| {
        let movement = mover
            .move_by(&world.query_pipeline_with_filter(filter), [-1.0, 0.0, 0.0], [4.0, 0.0, 0.0])
            .unwrap();
        movement.translation.x > 3.99
    };
    let filter = QueryFilter::new();
    assert!(
        !passes(&stage.world, filter)
            && !passes(&stage.world, filter.groups(groups(Group::GROUP_2)))
    );
    assert!(passes(&stage.world, filter.groups(groups(Group::GROUP_1))));
    assert!(passes(&stage.world, filter.exclude_collider(handle)));
    assert!(passes(&stage.world, QueryFilter::exclude_fixed()));
    assert!(passes(&stage.world, filter.predicate(&|other, _: &Collider| other != handle)));
    stage.world.colliders[handle].set_enabled(false);
    assert!(passes(&stage.world, filter));
}

/// Over stairs, along a wall and through a jump, with the level turned and scaled. Returns the path
/// turned and scaled back.
fn tour(turn: Rotation, scale: Real, build: Build) -> Vec<Vector> {
    let blocks = Block::stairs(5, 0.3, 0.35, 4.0)
        .chain([Block::floor(), Block::between([-9.0, 0.0, 1.0], [9.0, 6.0, 2.0])]);
    let place = |block: Block| {
        Block {
            pose: Pose::from_translation(block.pose.translation * scale),
            half: block.half * scale,
        }
        .posed(Pose::from_rotation(turn))
    };
    let config = CharacterConfig::default().scaled(scale);
    let config = config.with_mover(config.mover.with_up(turn * Vector::Y * 3.0));
    let mut game =
        Game::new(&Level::of(build, blocks.map(place)), config, turn * v(-2.0, 0.5, 0.0) * scale);
    let intent = Intent::velocity(turn * v(3.0, 0.0, 0.7) * scale);
    let path = [game.play(intent, 100), game.play(intent.jump(true), 60)].concat();
    assert!(game.hero.is_grounded());
    path.into_iter().map(|feet| turn.inverse() * feet / scale).collect()
}

#[test]
fn any_up_and_any_unit_give_the_same_walk() {
    let turns = [
        Vector::X * std::f32::consts::PI,
        Vector::X * std::f32::consts::FRAC_PI_2,
        v(0.3, 1.0, -2.0),
        v(1e-3, 0.0, 0.0),
    ]
    .map(Rotation::from_scaled_axis);
    for build in Build::ALL {
        let plain = tour(Rotation::IDENTITY, 1.0, build);
        assert_near(top(&plain), 1.51 + 1.2, 1e-3);
        let others = turns
            .map(|turn| (turn, 1.0))
            .into_iter()
            .chain([0.01, 39.37, 1000.0].map(|scale| (Rotation::IDENTITY, scale)));
        for (turn, scale) in others {
            tour(turn, scale, build).iter().zip(&plain).for_each(|(a, b)| assert_at(*a, *b, 5e-3));
        }
    }
}

#[test]
fn a_buried_capsule_comes_out_on_top_whether_or_not_it_moves() {
    let tiles = || {
        (-6..6i8).flat_map(|x| {
            (-6..6i8).map(move |z| {
                Block::new([0.5 * Real::from(x), -1.5, 0.5 * Real::from(z)], [0.5, 3.0, 0.5])
            })
        })
    };
    let levels = [
        (Level::of(Build::Cuboids, tiles()), 0.7),
        (Level::of(Build::Hulls, tiles()), 0.7),
        (Level::of(Build::Cuboids, [Block::new([0.0, -0.01, 0.0], [20.0, 0.02, 20.0])]), 0.8),
        (Level::of(Build::Mesh, [Block::new([0.0, -0.1, 0.0], [20.0, 0.2, 20.0])]), 0.6),
        (Level::default().with(arena::level::height_mesh(20.0, 80, |_, _| 0.0)), 0.9),
        (
            Level::default().with(
                voxel_columns(Vector::splat(0.5), 40, |_, _| 16).translation(v(0.0, -8.0, 0.0)),
            ),
            4.0,
        ),
        (Level::default().with(ColliderBuilder::new(SharedShape::halfspace(Vector::Y))), 300.0),
    ];
    for (number, (level, depth)) in levels.iter().enumerate() {
        for (driver, speed) in
            DRIVERS.into_iter().flat_map(|driver| [0.0, 2.0].map(|speed| (driver, speed)))
        {
            let mut run = Case::plain(driver, scene_spec())
                .within(level.clone(), v(0.1, -*depth, 0.1))
                .noting((number, speed));
            run.request(v(speed * DT, 0.0, 0.0), 3);
            assert_near(run.feet().y, 0.01, 1e-3);
        }
    }
}

#[test]
fn push_out_never_goes_through_what_the_capsule_was_outside_of() {
    // The shortest way out of the pillar is through the board.
    let blocks = [
        Block::between([-2.0, 0.0, -1.0], [0.0, 4.0, 1.0]),
        Block::between([0.3, 0.0, -9.0], [0.32, 9.0, 9.0]),
    ];
    for case in cases().filter(|case| case.build != Build::Mesh) {
        let mut run = case.on_floor(blocks, -0.1, 0.0);
        let ticks = run.wait(0.1);
        assert!(run.feet().x < 0.0 && run.least_gap(&ticks) > 0.0);
    }
}

#[test]
fn with_no_way_out_it_stays_on_the_floor_and_reports_a_crush() {
    for case in cases() {
        let mut run =
            case.on_floor([Block::between([-50.0, 1.6, -50.0], [50.0, 9.0, 50.0])], 9.0, 0.0);
        run.wait(0.5);
        assert_at(run.feet(), v(9.0, 0.01, 0.0), 1e-3);
        assert!(run.probe(Vector::ZERO).crushed);
        assert_every(&run.walk(Vector::X, 0.5), "able to walk", |tick| {
            tick.progress() > 0.99 && tick.grounded
        });
    }
}

#[test]
fn a_spawn_check_lists_every_collider_touched() {
    let stage = Stage::ready(&Level::floor().with(Block::wall(3.0).cuboid()));
    let (queries, mover) =
        (stage.world.query_pipeline(), Mover::new(MoverConfig::default()).unwrap());
    let touches = mover.touches_at(&queries, [-0.25, 0.0, 0.0]).unwrap();
    let found: Vec<_> = touches
        .iter()
        .map(|touch| (touch.collider, touch.kind, (touch.gap * 100.0).round()))
        .collect();
    assert_eq!(
        found,
        [(stage.colliders[1], TouchKind::Wall, -10.0), (stage.colliders[0], TouchKind::Floor, 0.0)]
    );
    assert_eq!(mover.touches_at(&queries, [-2.0, 1.0, 0.0]).unwrap(), []);
    assert_eq!(
        [-0.25, -0.35].map(|x| mover.fits_at(&queries, [x, 0.0, 0.0]).unwrap()),
        [false, true]
    );
}

#[test]
fn a_velocity_is_clipped_by_what_was_in_the_way() {
    let mover = Mover::new(MoverConfig::default()).unwrap();
    let clip = |block: Block, feet: Vector, velocity: Vector| {
        let stage = Stage::ready(&Level::floor().with(block.cuboid()));
        mover
            .move_by(&stage.world.query_pipeline(), feet, velocity * 0.2)
            .unwrap()
            .clip_velocity(velocity)
    };
    assert_at(
        clip(Block::wall(3.0), v(-0.5, 0.01, 0.0), v(4.0, -1.0, 2.0)),
        v(0.0, 0.0, 2.0),
        1e-5,
    );
    assert_at(
        clip(Block::slope(60.0, 9.0), v(0.0, 1.0, 0.0), v(8.0, 0.0, 2.0)),
        v(0.0, 0.0, 2.0),
        1e-5,
    );
    assert_at(
        clip(Block::new([0.0, 3.0, 0.0], [9.0, 1.0, 9.0]), v(0.0, 0.01, 0.0), v(1.0, 6.0, 0.0)),
        v(1.0, 0.0, 0.0),
        1e-5,
    );
    assert_at(
        clip(Block::wall(0.3), v(-0.5, 0.01, 0.0), v(4.0, -1.0, 0.0)),
        v(4.0, 0.0, 0.0),
        1e-5,
    );
}
