//! Where to start in a user's level.

use super::{FURTHEST, FileError, Import};
use crate::{Level, Stage};
use rapier3d::prelude::*;
use std::path::Path;
use surefoot::{Mover, MoverConfig};

/// The most triangles that are tried as a floor.
const TRIES: usize = 400;
/// A try costs as much as there are triangles around the capsule. These are the most for one, and for all.
const MOST_AROUND: usize = 20_000;
const MOST_WORK: usize = 400_000;

/// Three numbers, apart by commas or spaces.
pub(super) fn parse(text: &str) -> Result<Vector, String> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers: Option<Vec<Real>> = words
        .map(|word| word.parse().ok().filter(|value: &Real| f64::from(value.abs()) <= FURTHEST))
        .collect();
    match numbers.as_deref() {
        Some(&[x, y, z]) => Ok(Vector::new(x, y, z)),
        _ => Err(format!("expected three numbers within ±{FURTHEST}, such as 0,1.5,-4")),
    }
}

/// The spawn given, or those in the `.spawn` file beside the level, or floors found in it.
pub(super) fn choose(
    level: &Level,
    path: &Path,
    import: &Import,
) -> Result<Vec<Vector>, FileError> {
    if let Some(spawn) = import.spawn {
        return Ok(vec![spawn]);
    }
    if let Some(list) = ["spawn", "SPAWN"]
        .map(|extension| path.with_extension(extension))
        .iter()
        .find(|list| list.exists())
    {
        return read_list(list).map_err(FileError::at(list));
    }
    let found = find_floors(level);
    if found.is_empty() {
        let cause = "found no floor with headroom for a 1.8 m character; check --scale and --z-up, or give --spawn";
        return Err(FileError::at(path)(cause.into()));
    }
    Ok(found)
}

fn read_list(path: &Path) -> Result<Vec<Vector>, String> {
    let text = super::text(&super::read(path)?);
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let spawns: Vec<Vector> = lines
        .map(|(number, line)| parse(line).map_err(|cause| format!("line {number}: {cause}")))
        .collect::<Result<_, _>>()?;
    if spawns.is_empty() { Err("the file lists no position".into()) } else { Ok(spawns) }
}

/// Up to three places on gentle floors, picked at random by area and then for having the most room
/// to walk. Floors that face up come first, since a mesh's ceilings and undersides can be stood on
/// too, from the outside.
fn find_floors(level: &Level) -> Vec<Vector> {
    let stage = Stage::ready(level);
    let queries = stage.world.query_pipeline();
    let (Some(mesh), Ok(mover)) =
        (level.pieces[0].collider.shape().as_trimesh(), Mover::new(MoverConfig::default()))
    else {
        return Vec::new();
    };
    let room_at = |floor: Vector| {
        let feet = floor + Vector::Y * 0.1;
        let walk = |yaw: u8| {
            let movement = mover
                .move_by(
                    &queries,
                    feet,
                    surefoot::forward(0.785 * Real::from(yaw)) * 4.0 - Vector::Y,
                )
                .ok()?;
            movement.is_grounded().then(|| movement.translation.length() as u32)
        };
        // The inside of a closed solid has a floor too, but its roof faces away.
        let roof = queries.cast_ray_and_get_normal(&Ray::new(feet, Vector::Y), Real::MAX, false);
        let enclosed = roof.is_some_and(|(_, hit)| mesh.is_backface(hit.feature));
        let room: u32 = (0..8).filter_map(walk).sum();
        (mover.fits_at(&queries, feet) == Ok(true) && room > 0).then_some((!enclosed, room, floor))
    };
    let search = |side: Real| {
        let mut total = 0.0;
        let floors: Vec<(f64, Triangle)> = mesh
            .triangles()
            .filter(|triangle| triangle.normal().is_some_and(|normal| normal.y * side > 0.9))
            .map(|triangle| {
                total += f64::from(triangle.scaled_normal().length());
                (total, triangle)
            })
            .collect();
        let mut random = fastrand::Rng::with_seed(0);
        let mut work = 0;
        let pick = |_| {
            let area = random.f64() * total;
            let (_, triangle) = floors.get(floors.partition_point(|(sum, _)| *sum < area))?;
            let (reach, share) = (random.f32().sqrt(), random.f32());
            let floor = triangle.a.lerp(triangle.b.lerp(triangle.c, share), reach);
            let around = Aabb::from_half_extents(floor + Vector::Y, Vector::ONE + 0.1);
            let count = mesh.bvh().intersect_aabb(&around).take(MOST_AROUND + 1).count();
            work += count;
            room_at(Some(floor).filter(|_| count <= MOST_AROUND && work <= MOST_WORK)?)
        };
        let mut places: Vec<_> = (0..TRIES).filter_map(pick).collect();
        places.sort_by_key(|(open, room, _)| std::cmp::Reverse((*open, *room)));
        places.into_iter().take(3).map(|(_, _, floor)| floor).collect::<Vec<_>>()
    };
    Some(search(1.0)).filter(|found| !found.is_empty()).unwrap_or_else(|| search(-1.0))
}
