//! How a scene's layers reach the window: each through its camera, into its viewport.

use rustc_hash::FxHashMap as HashMap;

use glam::{DAffine2, DVec2};
use smallvec::SmallVec;

use super::viewport::{Area, Placement};
use crate::files::Scaling;
use crate::world::entity::transform::{compose, inverse_transform_point};
use crate::world::{Field, Kind, NO_SLOT, Slot, Surface, View, World, flag};

/// The settings with which a script controls how a layer is shown.
#[derive(Clone, Copy, Default)]
pub struct LayerView {
    /// A layer with its own scaling rule or view size is placed in the window; any other, in the game's view.
    pub scaling: Option<Scaling>,
    pub view_size: [Option<f64>; 2],
    /// Left, top, width and height, as fractions.
    pub viewport: Option<[f64; 4]>,
    /// Whether it keeps clear of a phone's notch and bars.
    pub keeps_to_safe_area: bool,
    /// The fraction of the scene camera's movement that it follows, by axis.
    pub parallax: DVec2,
    /// The period at which its contents repeat, by axis; 0 for no repetition.
    pub repeat: DVec2,
    /// Another layer of the scene, whose entities this one shows too.
    pub source: Slot,
    /// The alpha of its background, if one was set.
    pub backdrop: Option<f32>,
    /// The colour of the light that is everywhere, if one was set.
    pub ambient: Option<[f32; 3]>,
}

#[derive(Clone)]
pub struct Layer {
    pub camera: Slot,
    pub layer_view: LayerView,
    /// The entities of its source that it does not show, nor their descendants.
    pub without: Vec<Slot>,
    /// The camera shake's offset. It affects drawing, but not coordinate conversion or hit testing.
    shake: DVec2,
}

pub fn remove(layers: &mut HashMap<Slot, Layer>, slot: Slot) {
    layers.remove(&slot);
    layers
        .values_mut()
        .filter(|layer| layer.layer_view.source == slot)
        .for_each(|layer| layer.layer_view.source = NO_SLOT);
}

impl World {
    /// Makes a scene or layer look through `camera`, which starts at the middle of the view.
    pub fn init_layer(&mut self, layer: Slot, camera: Slot) {
        self.layers.insert(
            layer,
            Layer { camera, layer_view: LayerView::default(), without: Vec::new(), shake: DVec2::ZERO },
        );
        self.tree.set_flag(camera, flag::PART, true);
        self.tree.set_flag(layer, flag::PART, self.kind(layer) == Kind::Layer);
        self.tree.add(layer, camera).expect("a new camera holds no older entity");
        self.columns.set_for_layer(layer, Field::AnchorX, 0.0);
        self.columns.set_for_layer(layer, Field::AnchorY, 0.0);
        self.set_background(layer, [0.0; 3]);
        self.resize_layer(layer);
    }

    pub fn set_background(&mut self, layer: Slot, color: [f64; 3]) {
        for (field, value) in [Field::Red, Field::Green, Field::Blue].into_iter().zip(color) {
            self.columns.set_for_layer(layer, field, value);
        }
    }

    pub fn set_layer_view(&mut self, layer: Slot, layer_view: LayerView, without: Vec<Slot>) {
        self.layers
            .entry(layer)
            .and_modify(|layer| (layer.layer_view, layer.without) = (layer_view, without));
        self.resize_layer(layer);
    }

    pub fn set_shake(&mut self, layer: Slot, shake: DVec2) {
        self.layers.entry(layer).and_modify(|layer| layer.shake = shake);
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

    /// Sets a layer's size to that of its view, and moves its camera so that the top left corner stays put.
    fn resize_layer(&mut self, layer: Slot) {
        let (size, camera) = (self.placement(layer).size, self.layers[&layer].camera);
        let growth = size - self.pair(layer, Field::Width, Field::Height);
        let centre = self.pair(camera, Field::X, Field::Y) + growth / 2.0;
        self.columns.set(layer, Field::Width, size.x);
        self.columns.set(layer, Field::Height, size.y);
        self.columns.set(camera, Field::X, centre.x);
        self.columns.set(camera, Field::Y, centre.y);
        self.tree.set_flag(layer, flag::SNAPPED, true);
    }

    pub fn placement(&self, layer: Slot) -> Placement {
        self.place(&self.layers[&layer].layer_view)
    }

    pub fn place(&self, layer_view: &LayerView) -> Placement {
        let (scaling, density) = (layer_view.scaling.unwrap_or(self.view.scaling), self.surface.density);
        // A view that is shown whole, between bars, loses nothing by keeping to it.
        let is_safe = layer_view.keeps_to_safe_area || matches!(scaling, Scaling::Fit | Scaling::Integer);
        let window = if is_safe { self.surface.safe_area() } else { Area::of(self.surface.size) };
        let viewport = layer_view.viewport.unwrap_or([0.0, 0.0, 1.0, 1.0]);
        if layer_view.scaling.is_some() || layer_view.view_size != [None; 2] {
            let side =
                |axis: usize| layer_view.view_size[axis].unwrap_or(self.view.size[axis] * viewport[2 + axis]);
            let view = View { size: DVec2::new(side(0), side(1)), scaling };
            return view.place(window.part(viewport), density);
        }
        let game = self.view.place(window, density);
        layer_view.viewport.map_or(game, |viewport| Placement::filling(game.clip.part(viewport), game.scale))
    }

    /// A scene and its other layers, from back to front: by `z`, then in the order added.
    pub fn layers_of(&self, scene: Slot) -> SmallVec<[Slot; 16]> {
        let others = self.tree.parts(scene).filter(|&part| self.kind(part) == Kind::Layer);
        let mut layers: SmallVec<_> = std::iter::once(scene).chain(others).collect();
        let z = |layer: &Slot| self.columns.get(*layer, Field::Z) + 0.0;
        layers.sort_by(|a, b| z(a).total_cmp(&z(b)));
        layers
    }

    /// The layer whose entities `layer` shows behind its own.
    pub fn source_of(&self, layer: Slot) -> Option<Slot> {
        let source = self.layers[&layer].layer_view.source;
        let is_sibling = || self.scene_of(source) == self.scene_of(layer);
        (source != NO_SLOT && source != layer && self.tree.has(source, flag::ALIVE) && is_sibling())
            .then_some(source)
    }

    /// From a layer's local space to its view, with the camera's position in the middle.
    pub fn view_transform(&self, slot: Slot, with_shake: bool) -> DAffine2 {
        let camera_state = |slot: Slot| {
            let layer = &self.layers[&slot];
            let shake = if with_shake { layer.shake } else { DVec2::ZERO };
            let zoom = self.pair(layer.camera, Field::ScaleX, Field::ScaleY);
            (
                self.pair(layer.camera, Field::X, Field::Y) + shake,
                zoom,
                self.columns.get(layer.camera, Field::Rotation),
            )
        };
        let (mut centre, mut zoom, mut rotation) = camera_state(slot);
        let (scene, parallax) = (self.tree.parent(slot), self.layers[&slot].layer_view.parallax);
        if scene != NO_SLOT && parallax != DVec2::ZERO {
            let (scene_centre, scene_zoom, scene_rotation) = camera_state(scene);
            centre += (scene_centre - self.placement(scene).size / 2.0) * parallax;
            zoom *= scene_zoom.abs().powf(parallax.max_element().clamp(0.0, 1.0));
            rotation += scene_rotation;
        }
        compose(self.placement(slot).size / 2.0, -rotation, zoom, DVec2::ZERO)
            * DAffine2::from_translation(-centre)
            * self.local_transform(slot)
    }

    /// From a layer's local space to the surface's pixels.
    pub fn layer_transform(&self, layer: Slot, with_shake: bool) -> DAffine2 {
        let placement = self.placement(layer);
        compose(placement.corner, 0.0, placement.scale, DVec2::ZERO) * self.view_transform(layer, with_shake)
    }

    /// Converts a point from a layer's local space to the surface's pixels or the layer's view. `back` inverts
    /// this.
    pub fn convert(&self, layer: Slot, point: DVec2, to_surface: bool, back: bool) -> DVec2 {
        let transform =
            if to_surface { self.layer_transform(layer, false) } else { self.view_transform(layer, false) };
        if back { inverse_transform_point(&transform, point) } else { transform.transform_point2(point) }
    }

    /// The nearest scene or layer among the entity and its ancestors.
    pub fn layer_of(&self, slot: Slot) -> Option<Slot> {
        self.tree.self_and_ancestors(slot).find(|&slot| self.kind(slot).is_layer())
    }

    /// The root of the entity's tree, which is its scene if it is in one.
    pub fn scene_of(&self, slot: Slot) -> Slot {
        self.tree.self_and_ancestors(slot).last().unwrap_or(NO_SLOT)
    }
}
