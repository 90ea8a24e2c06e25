//! A map's objects: the metadata for scripts, the collision outline, and the tile if the object shows one.

use glam::{DAffine2, DVec2, dvec2};
use serde_json::{Value, json};

use super::Loader;
use super::properties::{self, Properties};
use super::solids::{SHAPES, is_one_way, object_transform, outline_of, shape_of};
use crate::assets::maps::document::{Members, parse};
use crate::assets::reader::resolve_relative;
use crate::world::{FLIP_X, FLIP_Y, MapLayer, Orientation, TILE_ID, TileObject};

impl Loader<'_> {
    /// Loads and caches a template. Returns its object, with the tile id remapped to this map, and its properties.
    fn template(&mut self, path: &str) -> Result<(Value, Properties), String> {
        let name = resolve_relative(self.name, path)?;
        if !self.templates.contains_key(&name) {
            let object = self.reader.load(&name, |reader, bytes| {
                let template = parse(bytes)?;
                let mut object = Some(template["object"].clone())
                    .filter(Value::is_object)
                    .ok_or("it is not a template")?;
                if template["tileset"].is_object() {
                    let (first, cell) = (
                        self.tiles.add(reader, &name, &template["tileset"], true)?,
                        object.number("gid", 0.0) as u32,
                    );
                    let index =
                        (cell & TILE_ID).saturating_sub(template["tileset"].number("firstgid", 1.0) as u32);
                    object["gid"] = ((cell & !TILE_ID) | first.saturating_add(index) & TILE_ID).into();
                }
                Ok(object)
            })?;
            let properties = properties::of_other_file(&object, &name, self.name);
            self.templates.insert(name.clone(), (object, properties));
        }
        Ok(self.templates[&name].clone())
    }

    /// Merges an object over its template, if it has one. Returns the merged object and properties.
    fn apply_template(&mut self, written: &Value) -> Result<(Value, Properties), String> {
        let template = written["template"].as_str().map(|path| self.template(path)).transpose()?;
        let (mut object, mut properties) = template.unwrap_or((json!({}), Properties::new()));
        let class =
            [written.class(), object.class()].into_iter().find(|class| !class.is_empty()).map(str::to_owned);
        if shape_of(written).is_some() {
            SHAPES.into_iter().for_each(|shape| object[shape] = Value::Null);
        }
        written.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
        object["class"] = class.unwrap_or_default().into();
        properties.extend(properties::of(written));
        Ok((object, properties))
    }

    /// Records an object's metadata and outlines. Returns what to draw if it is a visible tile object.
    pub(super) fn add_object(
        &mut self,
        written: &Value,
        layer: &MapLayer,
    ) -> Result<Option<TileObject>, String> {
        let (object, own_properties) = self.apply_template(written)?;
        let cell = object.number("gid", 0.0) as u32;
        self.check_tile(cell)?;
        let tile = self.tiles.table.get(cell & TILE_ID);
        let of_tile = self.tiles.table.metadata.get(&(cell & TILE_ID).to_string()).filter(|_| tile.is_some());
        let mut properties =
            of_tile.and_then(|metadata| metadata["properties"].as_object().cloned()).unwrap_or_default();
        properties.extend(own_properties);

        let given = object.pair("width", "height", 0.0);
        let size = tile.map_or(given, |tile| DVec2::select(given.cmpeq(DVec2::ZERO), tile.size, given));
        let feet = dvec2(if self.grid.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = tile.map_or(DVec2::ZERO, |tile| tile.alignment.unwrap_or(feet));
        let (projection, shape) = (self.grid.projection(), shape_of(&object));
        let position = projection.transform_point2(object.pair("x", "y", 0.0));
        // A shape is projected onto the map's axes and then rotated. Tiles and text are not projected.
        let is_upright = tile.is_some() || shape == Some("text");
        let slant = if is_upright { DAffine2::IDENTITY } else { DAffine2::from_mat2(projection.matrix2) };
        let (place, index) = (object_transform(&object, position) * slant, self.objects.len() as u32 + 1);
        let picture = tile.map(|tile| (tile, place * tile.in_box(cell, -anchor * size, size)));

        let is_one_way = is_one_way(&properties);
        self.solids.extend(
            match picture {
                Some((tile, picture)) => tile.transformed_solids(picture, is_one_way),
                None => {
                    Vec::from_iter(outline_of(&object, is_one_way).map(|outline| outline.transformed(place)))
                }
            }
            .into_iter()
            .map(|solid| (index, solid)),
        );
        let middle = picture.map_or(place.transform_point2(size / 2.0), |(tile, picture)| {
            picture.transform_point2(tile.size / 2.0)
        });
        self.object_centers.push((middle + layer.offset).into());

        let points = shape.and_then(|shape| object[shape].as_array());
        let points = points.map(|points| {
            Vec::from_iter(
                points.iter().map(|point| slant.transform_point2(point.pair("x", "y", 0.0)).to_array()),
            )
        });
        let class = Some(object.class())
            .filter(|class| !class.is_empty())
            .or(of_tile.map(|metadata| metadata.text("type")));
        let (is_visible, opacity) =
            (object.flag("visible", true), object.number("opacity", 1.0).clamp(0.0, 1.0));
        self.objects.push(json!({
            "id": object.number("id", 0.0), "name": object.text("name"), "type": class.unwrap_or_default(),
            "layer": layer.name, "shape": shape.unwrap_or(if tile.is_some() { "tile" } else { "rectangle" }),
            "x": position.x + layer.offset.x, "y": position.y + layer.offset.y, "width": size.x, "height": size.y,
            "anchor_x": anchor.x, "anchor_y": anchor.y, "rotation": object.number("rotation", 0.0),
            "flip_x": cell & FLIP_X != 0, "flip_y": cell & FLIP_Y != 0, "alpha": opacity, "visible": is_visible,
            "points": points, "text": object["text"]["text"], "tile": tile.map(|_| cell & TILE_ID), "properties": properties,
        }));
        let references =
            object.list("properties").iter().filter(|property| property.text("type") == "object");
        self.references.push(references.map(|property| property.text("name").to_owned()).collect());
        let shown = picture.filter(|_| is_visible);
        Ok(shown.map(|(_, place)| TileObject {
            index,
            cell,
            place,
            depth: position.y,
            opacity: opacity as f32,
        }))
    }
}
