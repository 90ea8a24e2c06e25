//! How a scene's layers reach the window: each through its camera, then the scaling rule.

use glam::{DAffine2, DVec2, UVec2};

use super::space::{compose, undo};
use super::{Field, Kind, NO_SLOT, Slot, World, flag};
use crate::files::{Scaling, Settings};

/// The size that the game was written for, and what to do in a window of another size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub size: DVec2,
    pub scaling: Scaling,
}

impl From<&Settings> for View {
    fn from(settings: &Settings) -> Self {
        Self { size: UVec2::new(settings.width, settings.height).as_dvec2(), scaling: settings.scaling }
    }
}

/// What is drawn on: a window's inside, or a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// In physical pixels.
    pub size: UVec2,
    /// Physical pixels to one of the desktop's.
    pub density: f64,
}

impl Surface {
    pub fn showing(view: View) -> Self {
        Self { size: view.size.as_uvec2(), density: 1.0 }
    }
}

/// Where a view lies on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    /// In the game's units; it differs from the view's under `expand` and `none`.
    pub size: DVec2,
    pub scale: DVec2,
    pub corner: DVec2,
}

impl View {
    fn place(self, surface: Surface) -> Placement {
        let room = surface.size.as_dvec2().max(DVec2::ONE);
        let ratio = room / self.size;
        let fit = ratio.min_element();
        let scale = match self.scaling {
            Scaling::Fit | Scaling::Expand => DVec2::splat(fit),
            Scaling::Fill => DVec2::splat(ratio.max_element()),
            Scaling::Stretch => ratio,
            Scaling::Integer => DVec2::splat(if fit < 1.0 { fit } else { fit.floor() }),
            Scaling::None => DVec2::splat(surface.density),
        };
        if matches!(self.scaling, Scaling::Expand | Scaling::None) {
            return Placement { size: room / scale, scale, corner: DVec2::ZERO };
        }
        // Whole pixels, so that the edges of the view are sharp.
        let covered = (self.size * scale).round().max(DVec2::ONE);
        Placement { size: self.size, scale: covered / self.size, corner: ((room - covered) / 2.0).floor() }
    }
}

pub(super) struct Layer {
    pub camera: Slot,
}

impl World {
    /// Makes a scene or layer look through `camera`, which starts at the middle of the view.
    pub fn init_layer(&mut self, layer: Slot, camera: Slot) {
        self.layers.insert(layer, Layer { camera });
        self.attach_part(layer, camera);
        self.numbers.set(layer, Field::AnchorX, 0.0);
        self.numbers.set(layer, Field::AnchorY, 0.0);
        self.resize_layer(layer);
    }

    pub fn attach_part(&mut self, whole: Slot, part: Slot) {
        self.tree.set_flag(part, flag::PART, true);
        self.tree.add(whole, part).expect("a new part holds no older entity");
    }

    pub fn play(&mut self, scene: Slot) {
        self.scene = scene;
        self.tree.set_flag(scene, flag::PLAYING, true);
    }

    pub fn surface(&self) -> Surface {
        self.surface
    }

    pub fn set_surface(&mut self, surface: Surface) {
        self.surface = surface;
        for layer in self.layers.keys().copied().collect::<Vec<_>>() {
            self.resize_layer(layer);
        }
    }

    /// Gives a layer the size that it shows, keeping its top left corner where it was.
    fn resize_layer(&mut self, layer: Slot) {
        let (size, camera) = (self.placement().size, self.layers[&layer].camera);
        let growth = size - self.pair(layer, Field::Width, Field::Height);
        let centre = self.pair(camera, Field::X, Field::Y) + growth / 2.0;
        self.numbers.set(layer, Field::Width, size.x);
        self.numbers.set(layer, Field::Height, size.y);
        self.numbers.set(camera, Field::X, centre.x);
        self.numbers.set(camera, Field::Y, centre.y);
        self.tree.set_flag(layer, flag::SNAPPED, true);
    }

    pub(super) fn placement(&self) -> Placement {
        self.view.place(self.surface)
    }

    /// A scene and its other layers, from the back to the front.
    pub(super) fn layers_of(&self, scene: Slot) -> impl Iterator<Item = Slot> {
        let others = self.tree.parts(scene).filter(|&part| self.kind(part) == Kind::Layer);
        (scene != NO_SLOT).then_some(scene).into_iter().chain(others)
    }

    /// From a layer's own space to the surface's pixels.
    pub(super) fn layer_transform(&self, layer: Slot) -> DAffine2 {
        let (placement, camera) = (self.placement(), self.layers[&layer].camera);
        let zoom = self.pair(camera, Field::ScaleX, Field::ScaleY);
        let turn = -self.numbers.get(camera, Field::Rotation);
        compose(placement.corner, 0.0, placement.scale, DVec2::ZERO)
            * compose(placement.size / 2.0, turn, zoom, DVec2::ZERO)
            * DAffine2::from_translation(-self.pair(camera, Field::X, Field::Y))
            * self.local_transform(layer)
    }

    /// The point of a layer that a pixel of the surface shows.
    pub fn surface_to_layer(&self, layer: Slot, pixel: DVec2) -> DVec2 {
        undo(&self.layer_transform(layer), pixel)
    }

    /// The scene or layer that holds an entity, if any does.
    pub fn layer_of(&self, slot: Slot) -> Option<Slot> {
        self.tree.lineage(slot).find(|&slot| self.kind(slot).is_layer())
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, uvec2};

    use super::*;

    #[test]
    fn each_rule_places_a_view_in_a_wider_window() {
        let view = dvec2(100.0, 100.0);
        let expected = [
            (Scaling::Fit, view, dvec2(2.5, 2.5), dvec2(75.0, 0.0)),
            (Scaling::Fill, view, dvec2(4.0, 4.0), dvec2(0.0, -75.0)),
            (Scaling::Stretch, view, dvec2(4.0, 2.5), DVec2::ZERO),
            (Scaling::Expand, dvec2(160.0, 100.0), dvec2(2.5, 2.5), DVec2::ZERO),
            (Scaling::Integer, view, dvec2(2.0, 2.0), dvec2(100.0, 25.0)),
            (Scaling::None, dvec2(320.0, 200.0), dvec2(1.25, 1.25), DVec2::ZERO),
        ];
        for (scaling, size, scale, corner) in expected {
            let placed = View { size: view, scaling }.place(Surface { size: uvec2(400, 250), density: 1.25 });
            assert_eq!(placed, Placement { size, scale, corner }, "{scaling:?}");
        }
    }
}
