//! One collider has many surfaces: ground, touches and hooks name the triangle, child or voxel.

use crate::harness::*;
use arena::level::{height_mesh, heightfield, voxel_columns};
use surefoot::Hooks;

/// The middle of a part.
fn place(collider: &Collider, subshape: u32) -> Vector {
    match collider.shape().as_typed_shape() {
        TypedShape::HeightField(field) => field.triangle_at_id(subshape).unwrap().center(),
        TypedShape::TriMesh(mesh) => mesh.triangle(subshape).center(),
        TypedShape::Compound(compound) => compound.shapes()[subshape as usize].0.translation,
        TypedShape::Voxels(it) => it.voxel_aabb(it.voxel_at_flat_id(subshape).unwrap()).center(),
        _ => panic!("a shape with no parts was asked about them"),
    }
}

/// Gives each part the response for its place.
struct ByPlace<F>(F);

impl<F: Fn(Vector) -> Response> Hooks for ByPlace<F> {
    fn response(&self, _: ColliderHandle, _: &Collider) -> Response {
        Response::BY_PART
    }

    fn part_response(&self, _: ColliderHandle, collider: &Collider, subshape: u32) -> Response {
        self.0(place(collider, subshape))
    }
}

/// Floors of 1 m cells, each as one collider.
fn floors() -> [ColliderBuilder; 4] {
    let tile =
        |i: u16| Block::new([Real::from(i % 24) - 11.5, -0.5, Real::from(i / 24) - 1.5], [1.0; 3]);
    let tiles: Vec<Block> = (0..96).map(tile).collect();
    [
        heightfield(24.0, 24, |_, _| 0.0),
        height_mesh(24.0, 24, |_, _| 0.0),
        voxel_columns(Vector::ONE, 12, |_, _| 0),
        Build::Compound.colliders(&tiles).remove(0),
    ]
}

/// Stands at x = −2, where all east of x = 0 has this response.
fn before(floor: ColliderBuilder, response: Response) -> Game {
    let level = Level::default().with(floor);
    let mut game = Game::new(&level, CharacterConfig::default(), v(-2.0, 0.01, 0.3));
    game.hooks =
        Box::new(ByPlace(move |at: Vector| if at.x > 0.0 { response } else { Response::SOLID }));
    game.tick(Intent::idle());
    game
}

#[test]
fn ground_and_touches_name_the_part_underfoot() {
    for floor in floors() {
        let mut game = before(floor, Response::SOLID);
        for _ in 0..100 {
            let movement = game.tick(east(4.0)).movement;
            let ground = movement.support.ground().unwrap();
            let middle = place(&game.stage.world.colliders[ground.collider], ground.subshape);
            assert!(level_part(middle - game.hero.feet()).abs().max_element() < 0.7, "{middle}");
            assert_eq!(movement.touches()[0].subshape, ground.subshape);
        }
    }
}

#[test]
fn a_patch_is_ice() {
    for floor in floors() {
        let mut game = before(floor, Response::SOLID.with_traction(Some(2.0)));
        game.play(east(4.0), 15);
        assert_near(game.play(Intent::idle(), 30)[29].x, -1.0, 1e-3);
        game.play(east(4.0), 30);
        // 4² / (2 × 2), less half a tick of the speed.
        assert_near(game.play(Intent::idle(), 150)[149].x, 1.0 + 4.0 - 2.0 * DT, 0.01);
    }
}

#[test]
fn a_patch_is_a_conveyor() {
    for floor in floors() {
        let mut game = before(floor, Response::SOLID.with_surface_velocity(Vector::X * 3.0));
        game.play(east(5.0), 30);
        let path = game.play(Intent::idle(), 31);
        assert_near(path[30].x - path[0].x, 1.5, 1e-3);
        assert_eq!(game.hero.support().ground().unwrap().velocity, Vector::X * 3.0);
    }
}

#[test]
fn a_patch_is_a_hole_or_no_ground() {
    for floor in floors() {
        let mut game = before(floor.clone(), Response::IGNORED);
        assert!(game.play(east(4.0), 90)[89].y < -2.0);
        let mut game = before(floor, Response::SOLID.with_walkable(false));
        game.play(east(4.0), 90);
        assert!(!game.hero.is_grounded() && game.hero.feet().y > 0.0);
    }
}

#[test]
fn a_slab_of_a_level_is_one_way_under_a_solid_roof() {
    let slabs = [(-0.1, 9.0), (0.9, 3.0), (4.0, 9.0)]
        .map(|(y, size)| Block::new([0.0, y, 0.0], [size, 0.2, size]));
    for build in [Build::Mesh, Build::Compound] {
        let mut game =
            Game::new(&Level::of(build, slabs), CharacterConfig::default(), v(-3.0, 0.01, 0.0));
        let is_slab = |at: Vector| (0.5..2.0).contains(&at.y);
        game.hooks =
            Box::new(ByPlace(
                move |at| if is_slab(at) { Response::ONE_WAY } else { Response::SOLID },
            ));
        assert_near(game.play(east(3.0), 60)[59].x, 0.0, 1e-3);
        assert_near(game.play(Intent::idle().jump(true), 60)[59].y, 1.01, 1e-3);
        game.tick(Intent::idle().drop_through(true));
        assert_near(game.play(Intent::idle(), 60)[59].y, 0.01, 1e-3);
    }
}

#[test]
fn a_one_way_sheet_holds_under_a_ceiling_that_faces_down() {
    let corners = |y: Real| [v(-9.0, y, -9.0), v(0.0, y, 9.0), v(9.0, y, -9.0)];
    let mesh =
        ColliderBuilder::trimesh([corners(0.0), corners(5.0)].concat(), vec![[0, 1, 2], [5, 4, 3]]);
    let mut game =
        Game::new(&Level::default().with(mesh.unwrap()), CharacterConfig::default(), Vector::Y);
    game.hooks = Box::new(ByPlace(
        |at: Vector| if at.y < 1.0 { Response::ONE_WAY } else { Response::SOLID },
    ));
    assert_near(game.play(Intent::idle(), 60)[59].y, 0.01, 1e-3);
}

#[test]
fn a_child_is_soft() {
    let blocks = [Block::floor(), Block::new([2.0, 1.0, 0.0], [0.2, 2.0, 4.0])];
    for (speed, passes) in [(1.0, false), (4.0, true)] {
        let mut game =
            Game::standing(&Level::of(Build::Compound, blocks), CharacterConfig::default());
        game.hooks =
            Box::new(ByPlace(
                |at: Vector| if at.y > 0.0 { Response::soft(2.0) } else { Response::SOLID },
            ));
        assert_eq!(game.play(east(speed), 240)[239].x > 3.0, passes);
    }
}

/// The game's table of materials would be indexed out of range.
#[test]
fn the_hooks_are_not_asked_about_a_part_that_is_gone() {
    for (floor, smaller) in floors().into_iter().zip([
        heightfield(24.0, 1, |_, _| 0.0),
        height_mesh(24.0, 1, |_, _| 0.0),
        voxel_columns(Vector::splat(12.0), 1, |_, _| 0),
        Build::Compound.colliders(&[Block::floor()]).remove(0),
    ]) {
        let mut game = before(floor, Response::SOLID);
        game.stage.world.colliders[game.stage.colliders[0]].set_shape(smaller.shape);
        assert!(game.tick(Intent::idle()).movement.is_grounded());
    }
}
