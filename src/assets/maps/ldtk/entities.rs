//! LDtk's entities, as the objects of a map, and their fields.

use glam::{DAffine2, DVec2, UVec2};
use image::RgbaImage;
use serde_json::{Map, Value, json};

use super::{Loader, definition, point};
use crate::assets::maps::document::Members;
use crate::world::{LayerContent, MapLayer, Solid, TileObject};

/// The largest picture that is made for an entity. A larger entity stretches it.
const MAX_PICTURE_SIDE: u32 = 4096;

/// "#rrggbbaa", as for Tiled's maps.
pub fn color(text: &str) -> String {
    text.to_lowercase() + "ff"
}

/// Fills `size` with a picture whose borders stay in place and whose middle repeats. They are top, right, bottom, left.
fn tiled(picture: &RgbaImage, size: UVec2, [top, right, bottom, left]: [u32; 4]) -> RgbaImage {
    let source = |at: u32, side: u32, own: u32, first: u32, last: u32| match at {
        _ if first.saturating_add(last) >= own => at % own,
        _ if at < first => at,
        _ if at + last >= side => own - (side - at),
        _ => first + (at - first) % (own - first - last),
    };
    let (width, height) = picture.dimensions();
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        *picture.get_pixel(source(x, size.x, width, left, right), source(y, size.y, height, top, bottom))
    })
}

/// The part of a picture around `pivot` that is at most `size`.
fn cropped(picture: &RgbaImage, size: DVec2, pivot: DVec2) -> RgbaImage {
    let own = UVec2::from(picture.dimensions());
    let size = size.round().as_uvec2().clamp(UVec2::ONE, own);
    let corner = ((own - size).as_dvec2() * pivot.clamp(DVec2::ZERO, DVec2::ONE)).as_uvec2();
    image::imageops::crop_imm(picture, corner.x, corner.y, size.x, size.y).to_image()
}

impl Loader<'_> {
    /// The fields of an entity or a level, and the names of those that refer to entities.
    pub fn fields(
        &mut self,
        holder: &Value,
        cell: f64,
        offset: DVec2,
    ) -> Result<(Map<String, Value>, Vec<String>), String> {
        let (mut fields, mut references) = (Map::new(), Vec::new());
        for field in holder.list("fieldInstances") {
            let (name, kind) = (
                field.text("__identifier"),
                field.text("__type").trim_start_matches("Array<").trim_end_matches('>'),
            );
            let value = match &field["__value"] {
                // A nil would cut a Lua list short.
                Value::Array(items) => {
                    let item = |item: &Value| {
                        if item.is_null() { Ok(false.into()) } else { self.value(kind, item, cell, offset) }
                    };
                    items.iter().map(item).collect::<Result<_, _>>()?
                }
                value => self.value(kind, value, cell, offset)?,
            };
            references.extend((kind == "EntityRef").then(|| name.to_owned()));
            fields.insert(name.to_owned(), value);
        }
        Ok((fields, references))
    }

    fn value(&mut self, kind: &str, value: &Value, cell: f64, offset: DVec2) -> Result<Value, String> {
        Ok(match (kind, value) {
            (_, Value::Null) => Value::Null,
            ("Color", Value::String(text)) => color(text).into(),
            ("Point", _) => {
                let place = value.pair("cx", "cy", 0.0);
                let centre = (place + 0.5) * cell + offset;
                json!({ "column": place.x, "row": place.y, "x": centre.x, "y": centre.y })
            }
            ("EntityRef", _) => {
                self.levels_of_targets
                    .insert(value.text("entityIid").to_owned(), value.text("levelIid").to_owned());
                value["entityIid"].clone()
            }
            ("Tile", _) => self
                .tilesets
                .add_rectangle(self.reader, value, "", |picture| picture)?
                .map_or(false.into(), Value::from),
            _ => value.clone(),
        })
    }

    /// The tile that shows an entity, and the size at which it is drawn.
    fn picture_of(
        &mut self,
        entity: &Value,
        rules: &Value,
        size: DVec2,
        pivot: DVec2,
    ) -> Result<Option<(u32, DVec2)>, String> {
        let (rectangle, mode) = (&entity["__tile"], rules.text("tileRenderMode"));
        let own = rectangle.pair("w", "h", 0.0);
        if own.min_element() < 1.0 {
            return Ok(None);
        }
        let drawn = match mode {
            "FitInside" => own * (size / own).min_element(),
            "FullSizeUncropped" => own,
            "FullSizeCropped" => own.min(size),
            _ => size,
        };
        let pixels = size.as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_PICTURE_SIDE));
        let borders = [0, 1, 2, 3].map(|side| {
            rules["nineSliceBorders"][side].as_u64().filter(|_| mode == "NineSlice").unwrap_or(0) as u32
        });
        let reshape = |picture: RgbaImage| match mode {
            "Repeat" | "NineSlice" => tiled(&picture, pixels, borders),
            "Cover" => cropped(&picture, size / (size / own).max_element(), pivot),
            "FullSizeCropped" => cropped(&picture, size, pivot),
            _ => picture,
        };
        let is_reshaped = size != own && matches!(mode, "Repeat" | "NineSlice" | "Cover" | "FullSizeCropped");
        let key = if is_reshaped { format!("{} {size}", rules["uid"]) } else { String::new() };
        Ok(self.tilesets.add_rectangle(self.reader, rectangle, &key, reshape)?.map(|id| (id, drawn)))
    }

    pub fn add_entities(&mut self, layer: &Value, own: &MapLayer, cell: f64) -> Result<LayerContent, String> {
        let (mut shown, mut solids) = (Vec::new(), Vec::new());
        for entity in layer.list("entityInstances") {
            let rules = definition(self.project, "entities", &entity["defUid"]);
            let (position, pivot, size) =
                (point(&entity["px"], 0), point(&entity["__pivot"], 0), entity.pair("width", "height", 0.0));
            let (corner, index) = (position - size * pivot, self.objects.len() as u32 + 1);
            let picture = self.picture_of(entity, rules, size, pivot)?;
            // In the other modes, a tile is only the editor's label on a shape.
            if let Some((id, drawn)) = picture.filter(|_| rules.text("renderMode") == "Tile")
                && let Some(tile) = self.tilesets.table.get(id)
            {
                let place =
                    DAffine2::from_scale_angle_translation(drawn / tile.size, 0.0, position - drawn * pivot);
                shown.push(TileObject {
                    index,
                    cell: id,
                    place,
                    depth: position.y,
                    opacity: rules.number("tileOpacity", 1.0) as f32,
                });
            }
            solids
                .push((index, Solid::rectangle(size, false).transformed(DAffine2::from_translation(corner))));
            let (properties, references) = self.fields(entity, cell, own.offset)?;
            let shape = match rules.text("renderMode") {
                "Tile" if picture.is_some() => "tile",
                "Ellipse" => "ellipse",
                _ => "rectangle",
            };
            // LDtk gave entities no iid before 1.0.
            let id = entity["iid"].as_str().map_or_else(|| format!("#{index}"), str::to_owned);
            self.objects.push(json!({
                "id": id, "name": "", "type": entity.text("__identifier"), "layer": own.name, "shape": shape,
                "x": position.x + own.offset.x, "y": position.y + own.offset.y, "width": size.x, "height": size.y,
                "anchor_x": pivot.x, "anchor_y": pivot.y, "rotation": 0, "flip_x": false, "flip_y": false, "alpha": 1,
                "visible": true, "tile": picture.map(|(id, _)| id), "tags": entity["__tags"], "properties": properties,
            }));
            self.object_centers.push((corner + size / 2.0 + own.offset).into());
            self.references.push(references);
        }
        Ok(LayerContent::Objects(shown, solids))
    }
}
