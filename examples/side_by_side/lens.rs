//! surefoot's camera pose, as a kiss3d camera.

use kiss3d::camera::Camera3d;
use kiss3d::event::WindowEvent;
use kiss3d::glamx::camera::rh::proj::opengl;
use kiss3d::glamx::{Mat4, Pose3, Vec3};
use kiss3d::window::Canvas;

const NEAR: f32 = 0.1;
const FAR: f32 = 600.0;
const FIELD_OF_VIEW: f32 = 1.0;

pub struct Lens {
    pub eye: Pose3,
    /// Width over height.
    pub aspect: f32,
}

impl Lens {
    fn projection(&self) -> Mat4 {
        opengl::perspective(FIELD_OF_VIEW, self.aspect, NEAR, FAR)
    }
}

impl Camera3d for Lens {
    fn handle_event(&mut self, _: &Canvas, _: &WindowEvent) {}

    fn update(&mut self, _: &Canvas) {}

    fn eye(&self) -> Vec3 {
        self.eye.translation
    }

    fn view_transform(&self) -> Pose3 {
        self.eye.inverse()
    }

    fn transformation(&self) -> Mat4 {
        self.projection() * self.view_transform().to_mat4()
    }

    fn inverse_transformation(&self) -> Mat4 {
        self.transformation().inverse()
    }

    fn clip_planes(&self) -> (f32, f32) {
        (NEAR, FAR)
    }

    fn view_transform_pair(&self, _: usize) -> (Pose3, Mat4) {
        (self.view_transform(), self.projection())
    }
}
