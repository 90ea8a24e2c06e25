//! Decodes a tile layer's global tile ids, from any of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use serde_json::Value;

use crate::assets::maps::document::Members;

/// `holder` is a layer, or one of its chunks.
pub fn decode(layer: &Value, holder: &Value, count: usize) -> Result<Vec<u32>, String> {
    let cells: Option<Vec<u32>> = match (&holder["data"], layer.text("encoding")) {
        (Value::Array(numbers), _) => numbers.iter().map(|number| whole(number.as_f64()?)).collect(),
        (Value::String(text), "csv") => text
            .trim()
            .trim_end_matches(',')
            .split(',')
            .map(|number| whole(number.trim().parse().ok()?))
            .collect(),
        (Value::String(text), "base64") => {
            let bytes = unpack(text, layer.text("compression"), count as u64 * 4)?;
            Some(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        (Value::Null, _) => Some(Vec::new()),
        (_, encoding) => return Err(format!("the encoding {encoding:?} is not supported")),
    };
    match cells.ok_or("its tiles are not all whole numbers")? {
        cells if cells.len() == count => Ok(cells),
        cells => Err(format!("it has {} tiles, where its size makes {count}", cells.len())),
    }
}

/// Some tools write 1.0.
fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|cell| f64::from(*cell) == number)
}

pub fn from_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>())
}

fn unpack(text: &str, compression: &str, length: u64) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its tiles are damaged ({error})");
    let packed = from_base64(text).map_err(|error| damaged(&error))?;
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?)
        }
        _ => return Err(format!("the compression {compression:?} is not supported")),
    };
    let mut bytes = Vec::new();
    // Read one cell more than expected: enough to detect excess data, without inflating all of it.
    stream.take(length + 4).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
