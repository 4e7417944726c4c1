//! Jolt's `CharacterVirtual`, by `ExtendedUpdate`, which walks stairs and sticks to the floor.

use crate::contender::{Outcome, Slider};
use crate::scenery::{self, Form};
use arena::{Level, Spec};
use oxijolt_sys::*;
use std::ptr::null;
use std::sync::Once;
use surefoot::rapier3d::prelude::{Pose, Vector};

pub struct Jolt {
    system: *mut JPH_PhysicsSystem,
    allocator: *mut JPH_TempAllocator,
    characters: Vec<*mut JPH_CharacterVirtual>,
    update: JPH_ExtendedUpdateSettings,
    spec: Spec,
}

fn vector(Vector { x, y, z }: Vector) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

fn rotation(pose: &Pose) -> JPH_Quat {
    let [x, y, z, w] = pose.rotation.to_array();
    JPH_Quat { x, y, z, w }
}

/// An empty world with one layer.
fn system(bodies: usize) -> *mut JPH_PhysicsSystem {
    static START: Once = Once::new();
    // SAFETY: Jolt is started before any other call, and the system takes over the three tables.
    unsafe {
        START.call_once(|| assert!(JPH_Init(), "Jolt did not start"));
        let pairs = JPH_ObjectLayerPairFilterTable_Create(1);
        let layers = JPH_BroadPhaseLayerInterfaceTable_Create(1, 1);
        JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(layers, 0, 0);
        JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: bodies as u32,
            broadPhaseLayerInterface: layers,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(
                layers, 1, pairs, 1,
            ),
            ..std::mem::zeroed()
        })
    }
}

/// A shape with one reference, which is the caller's. `rounding` is the convex radius of a box or a hull.
///
/// # Safety
/// Jolt must have been started.
unsafe fn shape(form: &Form<'_>, rounding: f32) -> *mut JPH_Shape {
    let points = |all: &[Vector]| all.iter().copied().map(vector).collect::<Vec<_>>();
    // SAFETY: each list is as long as is said, and Jolt copies it.
    let (shape, settings): (*mut JPH_Shape, *mut JPH_ShapeSettings) = unsafe {
        match form {
            Form::Box(half) => return JPH_BoxShape_Create(&vector(*half), rounding).cast(),
            Form::Hull(all) => {
                let it = JPH_ConvexHullShapeSettings_Create(
                    points(all).as_ptr(),
                    all.len() as u32,
                    rounding,
                );
                (JPH_ConvexHullShapeSettings_CreateShape(it).cast(), it.cast())
            }
            Form::Mesh(vertices, indices) => {
                let triangle = |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle {
                    i1,
                    i2,
                    i3,
                    materialIndex: 0,
                    userData: 0,
                };
                let triangles: Vec<_> = indices.iter().map(triangle).collect();
                let it = JPH_MeshShapeSettings_Create2(
                    points(vertices).as_ptr(),
                    vertices.len() as u32,
                    triangles.as_ptr(),
                    triangles.len() as u32,
                );
                (JPH_MeshShapeSettings_CreateShape(it).cast(), it.cast())
            }
            Form::Heights { heights, side, cell } => {
                let it = JPH_HeightFieldShapeSettings_Create(
                    heights.as_ptr(),
                    &vector(Vector::ZERO),
                    &vector(*cell),
                    *side as u32,
                    null(),
                );
                (JPH_HeightFieldShapeSettings_CreateShape(it).cast(), it.cast())
            }
        }
    };
    // SAFETY: the shape does not refer to its settings.
    unsafe { JPH_ShapeSettings_Destroy(settings) };
    assert!(!shape.is_null(), "Jolt refused a shape");
    shape
}

impl Jolt {
    /// The convex radii that it is tried with: sharp, as the level is, and its default.
    pub const ROUNDINGS: [f32; 2] = [0.0, 0.05];

    /// What the spec does not name is Jolt's default. So enhanced edge removal is off, which is faster.
    pub fn new(level: &Level, spec: Spec, walkers: usize, rounding: f32) -> Self {
        let (system, mover) = (system(level.pieces.len()), spec.mover);
        // SAFETY: the system is live, and bodies and characters take their own references to shapes.
        let (characters, allocator) = unsafe {
            let bodies = JPH_PhysicsSystem_GetBodyInterface(system);
            for (pose, form) in scenery::pieces(level) {
                let (shape, place) = (shape(&form, rounding), vector(pose.translation));
                let body = JPH_BodyCreationSettings_Create3(
                    shape,
                    &place,
                    &rotation(&pose),
                    JPH_MotionType_Static,
                    0,
                );
                JPH_BodyInterface_CreateAndAddBody(bodies, body, JPH_Activation_DontActivate);
                JPH_BodyCreationSettings_Destroy(body);
                JPH_Shape_Destroy(shape);
            }
            JPH_PhysicsSystem_OptimizeBroadPhase(system);

            let capsule = JPH_CapsuleShape_Create(0.5 * mover.height - mover.radius, mover.radius);
            let spawn = |_| {
                let mut settings: JPH_CharacterVirtualSettings = std::mem::zeroed();
                JPH_CharacterVirtualSettings_Init(&mut settings);
                settings.base.shape = capsule.cast();
                settings.base.maxSlopeAngle = mover.slope_limit;
                settings.base.supportingVolume =
                    JPH_Plane { normal: vector(Vector::Y), distance: -mover.radius };
                settings.shapeOffset = vector(Vector::Y * (0.5 * mover.height));
                let (origin, upright) = (vector(Vector::ZERO), rotation(&Pose::IDENTITY));
                JPH_CharacterVirtual_Create(&settings, &origin, &upright, 0, system)
            };
            let characters = (0..walkers).map(spawn).collect();
            JPH_Shape_Destroy(capsule.cast());
            (characters, JPH_TempAllocator_Create(8 << 20))
        };
        let update = JPH_ExtendedUpdateSettings {
            stickToFloorStepDown: vector(Vector::NEG_Y * mover.snap_distance),
            walkStairsStepUp: vector(Vector::Y * mover.step_height),
            walkStairsMinStepForward: 0.02,
            walkStairsStepForwardTest: 0.15,
            walkStairsCosAngleForwardContact: 75f32.to_radians().cos(),
            walkStairsStepDownExtra: vector(Vector::ZERO),
        };
        Self { system, allocator, characters, update, spec }
    }
}

impl Slider for Jolt {
    fn place(&mut self, walker: usize, feet: Vector) {
        let it = self.characters[walker];
        // SAFETY: the character and the allocator are live. A null filter lets everything through.
        unsafe {
            JPH_CharacterVirtual_SetPosition(it, &vector(feet));
            JPH_CharacterVirtual_RefreshContacts2(
                it,
                null(),
                null(),
                null(),
                null(),
                self.allocator,
            );
        }
    }

    fn slide(&mut self, walker: usize, _: Vector, request: Vector) -> Outcome {
        let (it, Spec { gravity, dt, .. }) = (self.characters[walker], self.spec);
        let (gravity, mut feet) = (vector(Vector::NEG_Y * gravity), vector(Vector::ZERO));
        // SAFETY: as in `place`.
        let ground = unsafe {
            JPH_CharacterVirtual_SetLinearVelocity(it, &vector(request / dt));
            JPH_CharacterVirtual_ExtendedUpdate2(
                it,
                dt,
                &gravity,
                &self.update,
                null(),
                null(),
                null(),
                null(),
                self.allocator,
            );
            JPH_CharacterVirtual_GetPosition(it, &mut feet);
            JPH_CharacterBase_GetGroundState(it.cast())
        };
        let feet = Vector::new(feet.x, feet.y, feet.z);
        Outcome { feet, grounded: ground == JPH_GroundState_OnGround }
    }
}

impl Drop for Jolt {
    fn drop(&mut self) {
        // SAFETY: each is live and owned here, and the characters go before their system.
        unsafe {
            self.characters.iter().for_each(|it| JPH_CharacterBase_Destroy(it.cast()));
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_TempAllocator_Destroy(self.allocator);
        }
    }
}
