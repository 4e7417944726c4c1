//! Box3D's mover: rounds of collide, solve and cast. It knows nothing of steps or slopes.

use crate::contender::{Outcome, Slider};
use crate::scenery::{self, Form};
use arena::{Level, Spec};
use boxddd_sys::ffi::*;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use surefoot::rapier3d::prelude::Vector;

const ROUNDS: usize = 5;
/// Metres. A round that moves less is the last.
const SETTLED: f32 = 0.01;
const MOST_PLANES: usize = 32;

pub struct Box3d {
    world: b3WorldId,
    /// The world refers to these.
    meshes: Vec<*mut b3MeshData>,
    fields: Vec<*mut b3HeightFieldData>,
    capsule: b3Capsule,
    filter: b3QueryFilter,
    /// The least upward part of a normal that counts as ground.
    walkable: f32,
    planes: Vec<b3CollisionPlane>,
}

fn vector(Vector { x, y, z }: Vector) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

/// # Safety
/// `planes` points to a `Vec<b3CollisionPlane>` that nothing else uses, and `found` to `count` results.
unsafe extern "C" fn keep(
    _: b3ShapeId,
    found: *const b3PlaneResult,
    count: c_int,
    planes: *mut c_void,
) -> bool {
    // SAFETY: see above.
    let (found, planes) = unsafe {
        let planes = &mut *planes.cast::<Vec<b3CollisionPlane>>();
        (std::slice::from_raw_parts(found, count as usize), planes)
    };
    planes.extend(found.iter().take(MOST_PLANES - planes.len()).map(|it| b3CollisionPlane {
        plane: it.plane,
        pushLimit: f32::MAX,
        push: 0.0,
        clipVelocity: true,
    }));
    true
}

impl Box3d {
    pub fn new(level: &Level, spec: Spec) -> Self {
        let mover = spec.mover;
        // SAFETY: these take no pointers but to their own defaults.
        let (world, filter) =
            unsafe { (b3CreateWorld(&b3DefaultWorldDef()), b3DefaultQueryFilter()) };
        let mut this = Self {
            world,
            meshes: Vec::new(),
            fields: Vec::new(),
            capsule: b3Capsule {
                center1: vector(Vector::Y * mover.radius),
                center2: vector(Vector::Y * (mover.height - mover.radius)),
                radius: mover.radius,
            },
            filter,
            walkable: mover.slope_limit.cos(),
            planes: Vec::with_capacity(MOST_PLANES),
        };
        for (pose, form) in scenery::pieces(level) {
            let rotation = b3Quat { v: vector(pose.rotation.xyz()), s: pose.rotation.w };
            let position = vector(pose.translation);
            // SAFETY: the world is live.
            let body = unsafe {
                b3CreateBody(world, &b3BodyDef { position, rotation, ..b3DefaultBodyDef() })
            };
            this.attach(body, form);
        }
        // SAFETY: as above.
        unsafe { b3World_RebuildStaticTree(world) };
        this
    }

    fn attach(&mut self, body: b3BodyId, form: Form<'_>) {
        let points = |all: &[Vector]| all.iter().copied().map(vector).collect::<Vec<_>>();
        // SAFETY: the body is live, and each list is as long as is said. Box3D copies the lists and the
        // hulls. Meshes and fields are kept until the world is gone.
        unsafe {
            let settings = b3DefaultShapeDef();
            match form {
                Form::Box(half) => {
                    let hull = b3MakeBoxHull(half.x, half.y, half.z);
                    b3CreateHullShape(body, &settings, (&raw const hull).cast());
                }
                Form::Hull(all) => {
                    let count = all.len() as c_int;
                    let hull = b3CreateHull(points(all).as_ptr(), count, count);
                    assert!(!hull.is_null(), "Box3D refused a hull");
                    b3CreateHullShape(body, &settings, hull);
                    b3DestroyHull(hull);
                }
                Form::Mesh(vertices, triangles) => {
                    let mut vertices = points(vertices);
                    let mut indices: Vec<i32> =
                        triangles.as_flattened().iter().map(|it| *it as i32).collect();
                    let lists = b3MeshDef {
                        vertices: vertices.as_mut_ptr(),
                        indices: indices.as_mut_ptr(),
                        vertexCount: vertices.len() as c_int,
                        triangleCount: triangles.len() as c_int,
                        ..std::mem::zeroed()
                    };
                    let mesh = b3CreateMesh(&lists, null_mut(), 0);
                    assert!(!mesh.is_null(), "Box3D refused a mesh");
                    b3CreateMeshShape(body, &settings, mesh, vector(Vector::ONE));
                    self.meshes.push(mesh);
                }
                Form::Heights { mut heights, side, cell } => {
                    let field = b3CreateHeightField(&b3HeightFieldDef {
                        globalMinimumHeight: heights.iter().copied().fold(f32::MAX, f32::min),
                        globalMaximumHeight: heights.iter().copied().fold(f32::MIN, f32::max),
                        heights: heights.as_mut_ptr(),
                        materialIndices: null_mut(),
                        scale: vector(cell),
                        countX: side as c_int,
                        countZ: side as c_int,
                        clockwiseWinding: false,
                    });
                    assert!(!field.is_null(), "Box3D refused a heightfield");
                    b3CreateHeightFieldShape(body, &settings, field);
                    self.fields.push(field);
                }
            }
        }
    }
}

impl Slider for Box3d {
    fn place(&mut self, _: usize, _: Vector) {}

    fn slide(&mut self, _: usize, mut feet: Vector, request: Vector) -> Outcome {
        let (world, capsule, filter, goal) =
            (self.world, &self.capsule, self.filter, feet + request);
        for _ in 0..ROUNDS {
            let (planes, origin) = (&mut self.planes, vector(feet));
            planes.clear();
            // SAFETY: the world is live, and the callback gets the list that it expects.
            let moved = unsafe {
                let context = (&raw mut *planes).cast();
                b3World_CollideMover(world, origin, capsule, filter, Some(keep), context);
                let count = planes.len() as c_int;
                let way = b3SolvePlanes(vector(goal - feet), planes.as_mut_ptr(), count).delta;
                let share =
                    b3World_CastMover(world, origin, capsule, way, filter, None, null_mut());
                Vector::new(way.x, way.y, way.z) * share
            };
            feet += moved;
            if moved.length_squared() < SETTLED * SETTLED {
                break;
            }
        }
        Outcome { feet, grounded: self.planes.iter().any(|it| it.plane.normal.y >= self.walkable) }
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: each is live and owned here, and the world goes before what it refers to.
        unsafe {
            b3DestroyWorld(self.world);
            self.meshes.iter().for_each(|it| b3DestroyMesh(*it));
            self.fields.iter().for_each(|it| b3DestroyHeightField(*it));
        }
    }
}
