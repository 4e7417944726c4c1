//! A one-way collider holds the capsule on its top, and nowhere inside it.

use crate::harness::*;
use arena::level::voxel_columns;

fn mesh(corners: Vec<Vector>, faces: Vec<[u32; 3]>) -> ColliderBuilder {
    ColliderBuilder::trimesh(corners, faces).unwrap()
}

fn inside_out(collider: ColliderBuilder) -> ColliderBuilder {
    let shape = collider.shape.as_trimesh().unwrap();
    mesh(shape.vertices().to_vec(), shape.indices().iter().map(|[a, b, c]| [*c, *b, *a]).collect())
}

fn slab(bottom: Real, top: Real) -> Block {
    Block::between([-2.0, bottom, -2.0], [2.0, top, 2.0])
}

/// One slab, built in every way.
fn slabs(bottom: Real, top: Real) -> Vec<ColliderBuilder> {
    let one = |build: Build| build.colliders(&[slab(bottom, top)]).remove(0);
    let middle = bottom.midpoint(top);
    let layers = [slab(bottom, middle), slab(middle, top)];
    let voxel = v(0.5, 0.25 * (top - bottom), 0.5);
    vec![
        one(Build::Mesh),
        inside_out(one(Build::Mesh)),
        one(Build::Hulls),
        Build::Compound.colliders(&layers).remove(0),
        voxel_columns(voxel, 4, |_, _| 3).translation(Vector::Y * (bottom + voxel.y)),
    ]
}

fn play(hz: Real, slab: ColliderBuilder, feet: Vector, intent: Intent) -> Vec<Vector> {
    let mut game = Game::at_rate(hz, &Level::floor().with(slab), CharacterConfig::default(), feet)
        .responding(1, Response::ONE_WAY);
    game.tick(Intent::idle());
    game.play(intent, (1.5 * hz) as usize)
}

#[test]
fn one_way_mesh_slab_holds_only_where_a_cuboid_does() {
    let spans = [(0.85, 1.35, 0.01), (0.3, 4.0, 0.01), (0.5, 1.1, 1.11), (1.15, 1.3, 0.01)];
    for (hz, (bottom, top, end)) in
        [30.0, 60.0, 144.0].into_iter().flat_map(|hz| spans.map(|span| (hz, span)))
    {
        // In the middle, on a diagonal, and half in the side.
        for (x, z) in [(0.3, 0.9), (0.0, 0.0), (1.9, 0.0), (2.1, -0.7), (0.4, -2.05)] {
            let jump = |slab| play(hz, slab, v(x, 0.01, z), Intent::idle().jump(true));
            let plain = jump(slab(bottom, top).cuboid());
            assert!(x.max(-z) > 2.0 || (plain.last().unwrap().y - end).abs() < 1e-3);
            for (number, built) in slabs(bottom, top).into_iter().enumerate() {
                for (a, b) in jump(built).iter().zip(&plain) {
                    assert!(
                        a.distance(*b) < 1e-3,
                        "slab {number}, {bottom} to {top}: {a}, not {b}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_one_way_mesh_slab_is_dropped_through_in_one_go() {
    for built in slabs(2.0, 3.0) {
        let mut game =
            Game::new(&Level::floor().with(built), CharacterConfig::default(), v(0.3, 3.01, 0.9))
                .responding(1, Response::ONE_WAY);
        assert!(game.tick(Intent::idle()).movement.is_grounded());
        game.tick(Intent::idle().drop_through(true));
        assert_near(game.play(Intent::idle(), 90)[89].y, 0.01, 1e-4);
    }
}

#[test]
fn each_storey_of_one_mesh_holds_though_the_head_is_in_the_next() {
    let sheet = |y: Real| [v(-2.0, y, -2.0), v(-2.0, y, 2.0), v(2.0, y, 2.0), v(2.0, y, -2.0)];
    let faces = vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]];
    let sheets = mesh([sheet(1.0), sheet(2.0)].concat(), faces);
    let closed = Build::Mesh.colliders(&[slab(0.8, 1.0), slab(1.8, 2.0)]).remove(0);
    for storeys in [inside_out(sheets.clone()), sheets, inside_out(closed.clone()), closed] {
        for (from, to) in [(0.01, 1.01), (1.01, 2.01)] {
            let path = play(60.0, storeys.clone(), v(0.3, from, 0.9), Intent::idle().jump(true));
            assert_near(path[89].y, to, 1e-4);
        }
    }
}

/// A deck at height 0 with nothing under it.
fn on_deck(deck: ColliderBuilder, feet: Vector) -> Game {
    Game::new(&Level::default().with(deck), CharacterConfig::default(), feet)
        .responding(0, Response::ONE_WAY)
}

#[test]
fn a_one_way_deck_holds_beside_and_under_what_stands_on_it() {
    let deck = Block::between([-6.0, -0.2, -6.0], [6.0, 0.0, 6.0]);
    let spots = || (-5..=5i8).flat_map(|x| (-5..=5i8).map(move |z| v(x.into(), 0.0, z.into())));
    for (build, spot) in spots().flat_map(|it| [(Build::Mesh, it), (Build::Compound, it)]) {
        let hut = Block::new(spot + Vector::Y * 1.49, [1.5, 3.0, 1.5]);
        let mut game = on_deck(build.colliders(&[deck, hut]).remove(0), Vector::Y);
        for feet in [v(-3.0, 0.5, 2.0), v(3.0, 0.5, -2.0), spot + Vector::Y * 0.5] {
            game.hero.teleport(&mut game.stage.world, feet).unwrap();
            let end = game.play(Intent::idle(), 30)[29];
            assert!((end.y - 0.01).abs() < 1e-3, "{build:?}, a hut at {spot}: fell to {end}");
        }
    }
}

#[test]
fn a_walk_into_a_one_way_step_does_not_drop_through_the_deck() {
    for (rise, x) in [0.125, 0.25, 1.0].into_iter().flat_map(|it| [(it, 0.0), (it, 3000.0)]) {
        let blocks = [
            Block::between([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]),
            Block::between([0.0, 0.0, -4.0], [4.0, rise, 4.0]),
        ];
        let voxels = voxel_columns(v(0.5, rise, 0.5), 8, |x, _| if x < 0 { 3 } else { 4 });
        let built = [Build::Mesh, Build::Compound].map(|it| it.colliders(&blocks).remove(0));
        let decks = built.map(|it| it.translation(Vector::X * x)).into_iter();
        for (number, deck) in decks.chain([voxels.translation(v(x, -3.0 * rise, 0.0))]).enumerate()
        {
            let path = on_deck(deck, v(x - 2.0, 0.1, 0.3)).play(east(2.0), 150);
            assert!(path[149].x > x + 2.5, "deck {number}, a step of {rise}: {}", path[149]);
            assert!(path[149].y > 0.0, "deck {number}, a step of {rise}: {}", path[149]);
        }
    }
}

/// At some of these heights, a tick ends with the feet just under the top.
#[test]
fn a_jump_through_a_one_way_platform_is_no_crush() {
    for top in (50..130u8).map(|i| 0.01 * Real::from(i)) {
        let level =
            Level::floor().with(Block::new([0.0, top - 0.1, 0.0], [4.0, 0.2, 4.0]).cuboid());
        let mut game = Game::new(&level, CharacterConfig::default(), Vector::Y * 0.01)
            .responding(1, Response::ONE_WAY);
        for tick in 0..60 {
            let movement = game.tick(Intent::idle().jump(tick > 0)).movement;
            assert!(!movement.crushed && !movement.stuck, "{top}");
        }
    }
}
