//! Reads Lua values into Rust's types, alike on every system.
//!
//! Lua has only doubles, and mlua calls one an integer if it fits a machine word. On 32 bits that leaves out masks and
//! colours, so serde is given those as integers too.

use std::fmt;

use mlua::Value;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

pub fn from_value<'de, T: Deserialize<'de>>(value: Value) -> mlua::Result<T> {
    let reader = mlua::serde::Deserializer::new(value);
    if mlua::Integer::BITS == i64::BITS { T::deserialize(reader) } else { T::deserialize(Widened(reader)) }
}

/// The integer that mlua would see on 64 bits.
pub fn as_whole(number: f64) -> Option<i64> {
    let whole = number as i64;
    (whole < i64::MAX && (whole as f64).to_bits() == number.to_bits()).then_some(whole)
}

/// Wraps each of serde's parties in turn, so that every number passes through `visit_f64` below.
struct Widened<T>(T);

macro_rules! forward_hints {
    ($($name:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $name<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$name($($argument,)* Widened(visitor))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Widened<D> {
    type Error = D::Error;

    forward_hints! {
        deserialize_any() deserialize_option() deserialize_seq() deserialize_map() deserialize_unit()
        deserialize_tuple(length: usize)
        deserialize_newtype_struct(name: &'static str)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
        deserialize_tuple_struct(name: &'static str, length: usize)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit_struct identifier ignored_any
    }
}

macro_rules! forward_values {
    ($($name:ident($($value:ident: $type:ty)?))*) => {$(
        fn $name<E: Error>(self, $($value: $type)?) -> Result<Self::Value, E> {
            self.0.$name($($value)?)
        }
    )*};
}

macro_rules! forward_parties {
    ($($name:ident($party:ident))*) => {$(
        fn $name<P: $party<'de>>(self, party: P) -> Result<Self::Value, P::Error> {
            self.0.$name(Widened(party))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Widened<V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.expecting(formatter)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<V::Value, E> {
        match as_whole(number) {
            Some(whole) => self.0.visit_i64(whole),
            None => self.0.visit_f64(number),
        }
    }

    forward_values! {
        visit_unit() visit_none() visit_bool(flag: bool) visit_i64(whole: i64) visit_str(text: &str)
        visit_bytes(bytes: &[u8])
    }
    forward_parties! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer) visit_seq(SeqAccess) visit_map(MapAccess)
        visit_enum(EnumAccess)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Widened<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Widened(reader))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Widened<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Widened(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Widened<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(Widened(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Widened(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Widened<A> {
    type Error = A::Error;
    type Variant = Widened<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, Widened(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Widened<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Widened(seed))
    }

    forward_hints!(tuple_variant(length: usize) struct_variant(fields: &'static [&'static str]));
}
