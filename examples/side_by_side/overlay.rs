//! The lines in a pane: the floor's grid, the trail, and colliders and contacts.

use crate::side::{Hero, Side};
use kiss3d::prelude::{Color, Window};
use surefoot::rapier3d::prelude::*;

/// What each colour of collider means.
pub const LEGEND: [(&str, Color); 5] = [
    ("fixed", Color::new(0.9, 0.9, 0.9, 1.0)),
    ("dynamic", Color::new(1.0, 0.25, 0.1, 1.0)),
    ("kinematic", Color::new(0.1, 0.8, 1.0, 1.0)),
    ("asleep", Color::new(0.6, 0.25, 1.0, 1.0)),
    ("sensor", Color::new(1.0, 0.9, 0.05, 1.0)),
];

/// How far from the hero colliders are outlined.
const RANGE: Real = 9.0;

pub fn draw(window: &mut Window, side: &Side, color: Color, show_colliders: bool, grid: bool) {
    if grid {
        let centre = side.feet().round();
        for offset in (-16..=16i8).map(Real::from) {
            let (x, west, east) =
                ((centre.x + offset).max(-14.0), (centre.x - 16.0).max(-14.0), centre.x + 16.0);
            let faint = Color::new(0.2, 0.22, 0.24, 1.0);
            window.draw_line(
                Vector::new(x, 0.004, -16.0),
                Vector::new(x, 0.004, 16.0),
                faint,
                1.0,
                false,
            );
            window.draw_line(
                Vector::new(west, 0.004, offset),
                Vector::new(east, 0.004, offset),
                faint,
                1.0,
                false,
            );
        }
    }
    for ((to, grounded), (from, _)) in
        side.trail.iter().zip(side.trail.iter().skip(1)).filter(|((to, _), (from, _))| to != from)
    {
        let lift = Vector::Y * 0.05;
        window.draw_line(
            *from + lift,
            *to + lift,
            if *grounded { color } else { LEGEND[0].1 },
            3.0,
            false,
        );
    }
    if show_colliders {
        colliders(window, side);
        contacts(window, side);
    }
}

fn colliders(window: &mut Window, side: &Side) {
    let (world, region) =
        (&side.stage.world, Aabb::from_half_extents(side.feet(), Vector::splat(RANGE)));
    let own =
        if let Hero::Ours { character, .. } = &side.hero { Some(character.body()) } else { None };
    // A character's second collider is only its first again, for the solver.
    let shown = |collider: &Collider| {
        collider.is_enabled()
            && collider.contact_skin() == 0.0
            && (own.is_none() || collider.parent() != own)
    };
    for (_, collider) in world
        .colliders
        .iter()
        .filter(|(_, collider)| shown(collider) && collider.compute_aabb().intersects(&region))
    {
        let kind = match collider.parent().map(|parent| &world.bodies[parent]) {
            _ if collider.is_sensor() => 4,
            Some(body) if body.is_kinematic() => 2,
            Some(body) if body.is_dynamic() => {
                if body.is_sleeping() {
                    3
                } else {
                    1
                }
            }
            _ => 0,
        };
        let pose = collider.position();
        let nearby = Aabb::from_half_extents(
            pose.inverse_transform_point(side.feet()),
            Vector::splat(0.4 * RANGE),
        );
        for [from, to] in outline(collider.shape(), &nearby) {
            window.draw_line(pose * from, pose * to, LEGEND[kind].1, 2.0, false);
        }
    }
}

/// A shape's edges. Of a mesh, only those in `region`.
fn outline(shape: &dyn Shape, region: &Aabb) -> Vec<[Vector; 2]> {
    let indexed = |(points, edges): (Vec<Vector>, Vec<[u32; 2]>)| {
        edges.iter().map(|edge| edge.map(|i| points[i as usize])).collect()
    };
    let sides = |triangle: Triangle| triangle.edges().map(|edge| [edge.a, edge.b]);
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => indexed(cuboid.to_outline()),
        TypedShape::Ball(ball) => indexed(ball.to_outline(16)),
        TypedShape::Capsule(capsule) => indexed(capsule.to_outline(16)),
        TypedShape::Cylinder(cylinder) => indexed(cylinder.to_outline(48)),
        TypedShape::ConvexPolyhedron(hull) => indexed((
            hull.points().to_vec(),
            hull.edges().iter().map(|edge| edge.vertices).collect(),
        )),
        TypedShape::HeightField(field) => field
            .triangles()
            .filter(|triangle| triangle.local_aabb().intersects(region))
            .flat_map(sides)
            .collect(),
        TypedShape::TriMesh(mesh) => {
            mesh.bvh().intersect_aabb(region).flat_map(|i| sides(mesh.triangle(i))).collect()
        }
        _ => indexed(shape.compute_local_aabb().to_outline()),
    }
}

fn contacts(window: &mut Window, side: &Side) {
    match &side.hero {
        Hero::Ours { character, last: Some(movement), .. } => {
            character.debug_lines(movement, |line| {
                let [red, green, blue] = line.color.map(|part| (f32::from(part) / 255.0).powf(2.2));
                window.draw_line(line.from, line.to, Color::new(red, green, blue, 1.0), 2.0, false);
            })
        }
        Hero::Ours { last: None, .. } => {}
        Hero::Rapier { walker, .. } => {
            for hit in walker.collisions().iter().map(|collision| collision.hit) {
                window.draw_line(
                    hit.witness1,
                    hit.witness1 + hit.normal1,
                    Color::new(1.0, 0.3, 0.02, 1.0),
                    2.0,
                    false,
                );
            }
        }
    }
}
