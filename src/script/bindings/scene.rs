//! The scene stack, transitions, layers and pointer picking.

use glam::dvec2;
use mlua::Table;

use super::Bindings;
use crate::files::Scaling;
use crate::world::scene::hit_test;
use crate::world::{LayerView, Slot, Transition, TransitionKind};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("set_scene_stack", |_, shared, (updated, shown): (Vec<Slot>, Vec<Slot>)| {
        shared.world.borrow_mut().set_scene_stack(updated, shown);
        shared.scene_changed.set(true);
        Ok(())
    })?;
    bindings.bind("set_transition", |_, shared, transition: Option<Table>| {
        let transition = transition.map(read_transition).transpose()?;
        shared.world.borrow_mut().set_transition(transition);
        Ok(())
    })?;
    bindings.bind(
        "set_layer_view",
        |_, shared, (layer, own, source, without): (Slot, Table, Slot, Vec<Slot>)| {
            let pair = |x, y| mlua::Result::Ok([own.raw_get::<Option<f64>>(x)?, own.raw_get(y)?]);
            let or_zero = |pair: [Option<f64>; 2]| pair.map(Option::unwrap_or_default).into();
            let scaling: Option<String> = own.raw_get("scaling")?;
            let ambient: [Option<f32>; 3] =
                [own.raw_get("ambient_red")?, own.raw_get("ambient_green")?, own.raw_get("ambient_blue")?];
            let layer_view = LayerView {
                scaling: Scaling::NAMED
                    .into_iter()
                    .find(|(name, _)| Some(*name) == scaling.as_deref())
                    .map(|(_, rule)| rule),
                view_size: pair("view_width", "view_height")?,
                viewport: own.raw_get("viewport")?,
                keeps_to_safe_area: own.raw_get("safe_area")?,
                parallax: or_zero(pair("parallax_x", "parallax_y")?),
                repeat: or_zero(pair("repeat_x", "repeat_y")?),
                backdrop: own.raw_get("background")?,
                ambient: Some(ambient)
                    .filter(|channels| *channels != [None; 3])
                    .map(|channels| channels.map(|own| own.unwrap_or(1.0))),
                source,
            };
            shared.world.borrow_mut().set_layer_view(layer, layer_view, without);
            Ok(())
        },
    )?;
    bindings.table.set("pointer_events", hit_test::POINTER_EVENTS)?;
    bindings.bind("pick", |_, shared, (events, x, y): (u32, f64, f64)| {
        Ok(hit_test::pick(&mut shared.world.borrow_mut(), events, dvec2(x, y)).unzip())
    })?;
    bindings.bind("pick_among", |_, shared, (mut slots, x, y): (Vec<Slot>, f64, f64)| {
        slots.sort_unstable();
        Ok(hit_test::pick_among(&mut shared.world.borrow_mut(), &slots, dvec2(x, y)).unzip())
    })?;
    bindings.bind("layers_under", |_, shared, (x, y): (f64, f64)| {
        Ok(hit_test::layers_under(&shared.world.borrow(), dvec2(x, y)))
    })?;
    bindings.bind("in_tree_order", |_, shared, listeners: Vec<Slot>| {
        Ok(hit_test::in_tree_order(&shared.world.borrow(), listeners))
    })
}

fn read_transition(table: Table) -> mlua::Result<Transition> {
    let effect = match table.raw_get::<String>("kind")?.as_str() {
        "fade" => TransitionKind::Fade(table.raw_get("color")?),
        "slide" => TransitionKind::Slide(table.raw_get::<[f64; 2]>("direction")?.into()),
        "cross_fade" => TransitionKind::CrossFade,
        other => return Err(mlua::Error::runtime(format!("there is no transition {other:?}"))),
    };
    Ok(Transition { from: table.raw_get("from")?, to: table.raw_get("to")?, effect, progress: 0.0 })
}
