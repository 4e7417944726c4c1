use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CameraTarget, Controls, Error, FixedStep, FollowCamera, Pilot, SmoothPose};

struct Game {
    world: PhysicsWorld,
    hero: Character,
    /// Fed by the window's events through `set_key`, and cleared when it loses focus.
    controls: Controls<char>,
    clock: FixedStep,
    drawn: SmoothPose,
    camera: FollowCamera,
}

impl Game {
    /// Returns where to draw the hero, and the eye.
    fn frame(&mut self, seconds: Real, [mouse_right, mouse_up]: [Real; 2]) -> Result<(Pose, Pose), Error> {
        self.camera.look(mouse_right, mouse_up)?;
        let dt = self.clock.dt(); // The same as the world's.
        for _ in 0..self.clock.advance(seconds)? {
            let steering = Pilot::default().steer(&self.controls.take(), self.camera.yaw(), self.hero.yaw(), dt);
            self.world.step();
            let report = self.hero.update(&mut self.world, steering.intent)?;
            self.drawn.push(self.hero.pose(), report.movement.stepped, dt)?;
        }
        let pose = self.drawn.at(self.clock.alpha());
        let target = CameraTarget::from(&self.hero).with_feet(pose.translation);
        Ok((pose, self.camera.update(&self.world.query_pipeline(), target, seconds)?))
    }
}
