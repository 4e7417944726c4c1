//! One side's picture. kiss3d has no viewports, so each is drawn off screen and copied to a texture.

use crate::lens::Lens;
use crate::side::Side;
use crate::{overlay, scenery};
use arena::Level;
use kiss3d::glamx::UVec2;
use kiss3d::prelude::*;
use std::sync::Arc;

pub const SKY: Color = Color::new(0.33, 0.52, 0.8, 1.0);

/// Multisampling gives a black frame on some software renderers.
pub fn setup() -> CanvasSetup {
    CanvasSetup { samples: NumSamples::One, ..Default::default() }
}

pub struct Pane {
    surface: OffscreenSurface,
    pub texture: Arc<Texture>,
    scene: SceneNode3d,
    pieces: Vec<(usize, SceneNode3d)>,
    hero: Figure,
    crowd: Vec<Figure>,
    color: Color,
}

impl Pane {
    pub async fn new(size: UVec2, level: &Level, crowd: usize, color: Color) -> Self {
        let mut surface = OffscreenSurface::with_setup(size.x, size.y, setup()).await;
        surface.set_background_color(SKY);
        surface.set_ambient(0.35);
        surface.set_tonemap(kiss3d::post_processing::Tonemap::None);
        surface.set_shadow_distance(40.0);
        // One light casts shadows, in four cascades.
        surface.set_shadow_atlas_layers(4);
        let mut scene = SceneNode3d::empty();
        scene.add_light(Light::directional(Vec3::new(0.5, -1.0, -0.35)).with_intensity(2.2));
        // From the other side and with no shadow, so that roofed rooms keep their shape.
        scene.add_light(
            Light::directional(Vec3::new(-0.7, -0.4, -0.9))
                .with_intensity(0.7)
                .with_casts_shadows(false),
        );
        let pieces = scenery::add(&mut scene, level);
        let hero = Figure::new(&mut scene, color);
        let crowd =
            (0..crowd).map(|_| Figure::new(&mut scene, Color::new(0.45, 0.3, 0.55, 1.0))).collect();
        let texture = texture_for(&mut surface);
        Self { surface, texture, scene, pieces, hero, crowd, color }
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.surface.size() {
            self.surface.resize(size.x, size.y);
            self.texture = texture_for(&mut self.surface);
        }
    }

    pub async fn draw(&mut self, side: &Side, show_colliders: bool, grid: bool) {
        for (number, node) in &mut self.pieces {
            let collider = &side.stage.world.colliders[side.stage.colliders[*number]];
            node.set_pose(side.drawn_pieces[*number]).set_visible(collider.is_enabled());
        }
        self.hero.place(side.drawn, side.height());
        // From inside, or from just behind against a wall, the figure would fill the view.
        let chest = side.drawn.translation + Vec3::Y * (0.65 * side.height());
        self.hero
            .root
            .set_visible(side.camera.pose().translation.distance(chest) > 0.8 && !show_colliders);
        for (number, (figure, walker)) in self.crowd.iter_mut().zip(&side.crowd).enumerate() {
            let way = arena::playground::crowd_velocity(number, side.stage.time());
            figure.place(
                Pose3::from_parts(
                    walker.feet(),
                    Quat::from_rotation_arc(Vec3::NEG_Z, way.normalize()),
                ),
                walker.spec.mover.height,
            );
        }
        overlay::draw(self.surface.window_mut(), side, self.color, show_colliders, grid);

        let size = self.surface.size().as_vec2();
        self.surface
            .render_3d(
                &mut self.scene,
                &mut Lens { eye: side.camera.pose(), aspect: size.x / size.y },
            )
            .await;
        let (context, frame) = (Context::get(), self.surface.output_view());
        let mut encoder = context.create_command_encoder(Some("pane"));
        encoder.copy_texture_to_texture(
            frame.texture().as_image_copy(),
            self.texture.texture.as_image_copy(),
            frame.texture().size(),
        );
        context.submit([encoder.finish()]);
    }
}

/// The frame is gamma-encoded already. Unless the texture says so, it is encoded twice and washes out.
fn texture_for(surface: &mut OffscreenSurface) -> Arc<Texture> {
    let (size, format) =
        (surface.size(), surface.output_view().texture().format().add_srgb_suffix());
    let blank = vec![0; (4 * size.x * size.y) as usize];
    Texture::new(
        size.x,
        size.y,
        &blank,
        format,
        wgpu::AddressMode::ClampToEdge,
        wgpu::FilterMode::Nearest,
        false,
        1,
    )
}

/// A capsule with a visor in front and a pack behind, so that its facing shows from any side.
struct Figure {
    root: SceneNode3d,
    trunk: SceneNode3d,
    head: SceneNode3d,
}

impl Figure {
    const RADIUS: f32 = 0.35;

    fn new(scene: &mut SceneNode3d, color: Color) -> Self {
        let mut root = scene.add_group();
        root.add_sphere(Self::RADIUS).set_color(color).set_position(Vec3::Y * Self::RADIUS);
        let trunk = root.add_cylinder(Self::RADIUS, 1.0).set_color(color);
        let mut head = root.add_group();
        head.add_sphere(Self::RADIUS).set_color(color);
        head.add_cube(0.44, 0.14, 0.34)
            .set_color(Color::new(0.02, 0.02, 0.03, 1.0))
            .set_position(Vec3::new(0.0, 0.05, -0.27));
        head.add_cube(0.36, 0.42, 0.2)
            .set_color(Color::new(0.85, 0.85, 0.85, 1.0))
            .set_position(Vec3::new(0.0, -0.3, 0.35));
        Self { root, trunk, head }
    }

    fn place(&mut self, pose: Pose3, height: f32) {
        let width = 2.0 * Self::RADIUS;
        self.root.set_pose(pose);
        self.trunk
            .set_local_scale(width, height - width, width)
            .set_position(Vec3::Y * (0.5 * height));
        self.head.set_position(Vec3::Y * (height - Self::RADIUS));
    }
}
