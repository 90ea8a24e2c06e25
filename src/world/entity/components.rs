//! Data that only some entities have, in one sparse table for each type.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap as HashMap;

use super::effect::Effect;
use crate::world::kinds::canvas::CanvasStyle;
use crate::world::kinds::light::Light;
use crate::world::kinds::particles::Emitter;
use crate::world::kinds::shape::Shape;
use crate::world::kinds::text::Text;
use crate::world::kinds::tilemap::MapView;
use crate::world::{DrawCommand, MeshVertex, ShapeDesc, Slot};

/// Components are not in the checksum, and a reload does not compare them. Both work from the properties in the
/// prelude, so a component must be derived from those, or be purely visual. The exception is a tilemap's changed cells,
/// which are too many for Lua to hold.
#[derive(Clone, Default)]
pub struct Components {
    pub canvases: HashMap<Slot, CanvasStyle>,
    /// What a draw handler or a widget last drew.
    pub drawings: HashMap<Slot, Vec<DrawCommand>>,
    pub effects: HashMap<Slot, Effect>,
    /// Ordered, because emitters share one particle budget.
    pub emitters: BTreeMap<Slot, Emitter>,
    pub hit_boxes: HashMap<Slot, ShapeDesc>,
    pub lights: HashMap<Slot, Light>,
    pub map_views: HashMap<Slot, MapView>,
    /// Three vertices for each triangle.
    pub meshes: HashMap<Slot, Arc<[MeshVertex]>>,
    /// A bit for each of `POINTER_EVENTS` that it has a handler for.
    pub pointer_events: HashMap<Slot, u32>,
    /// The offset of a sprite's repeating image.
    pub scrolls: HashMap<Slot, DVec2>,
    pub shapes: HashMap<Slot, Shape>,
    pub texts: HashMap<Slot, Text>,
    /// Its own `time_scale`, unless that is 1.
    pub time_scales: HashMap<Slot, f64>,
}

// Both methods name every field, so a new table does not compile until it is dealt with here.
impl Components {
    /// Removes the components of destroyed entities, before their slots are reused.
    #[deny(
        unused_variables,
        reason = "each table must be emptied, or the slot's next entity inherits the entry"
    )]
    pub fn remove(&mut self, slots: &[Slot]) {
        let Self {
            canvases,
            drawings,
            effects,
            emitters,
            hit_boxes,
            lights,
            map_views,
            meshes,
            pointer_events,
            scrolls,
            shapes,
            texts,
            time_scales,
        } = self;
        remove_from(canvases, slots);
        remove_from(drawings, slots);
        remove_from(effects, slots);
        remove_from(hit_boxes, slots);
        remove_from(lights, slots);
        remove_from(map_views, slots);
        remove_from(meshes, slots);
        remove_from(pointer_events, slots);
        remove_from(scrolls, slots);
        remove_from(shapes, slots);
        remove_from(texts, slots);
        remove_from(time_scales, slots);
        if !emitters.is_empty() {
            slots.iter().for_each(|slot| drop(emitters.remove(slot)));
        }
    }

    /// The assets that components refer to, each with its entity. They stay loaded while that entity lives.
    pub fn assets(&self) -> impl Iterator<Item = (Slot, u32)> {
        let Self {
            drawings,
            effects,
            canvases: _,
            emitters: _,
            hit_boxes: _,
            lights: _,
            map_views: _,
            meshes: _,
            pointer_events: _,
            scrolls: _,
            shapes: _,
            texts,
            time_scales: _,
        } = self;
        let drawn = drawings.iter().flat_map(|(&slot, commands)| {
            commands.iter().flat_map(DrawCommand::assets).map(move |asset| (slot, asset))
        });
        let in_spans =
            texts.iter().flat_map(|(&slot, text)| text.span_assets().map(move |asset| (slot, asset)));
        drawn.chain(in_spans).chain(effects.iter().flat_map(|(&slot, effect)| {
            effect.images.values().chain([&effect.shader]).map(move |&asset| (slot, asset))
        }))
    }
}

fn remove_from<T>(table: &mut HashMap<Slot, T>, slots: &[Slot]) {
    if !table.is_empty() {
        slots.iter().for_each(|slot| drop(table.remove(slot)));
    }
}
