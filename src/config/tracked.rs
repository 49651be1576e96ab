//! Reads a JSON value into a type, and on failure says where it failed.
//!
//! serde_path_to_error does this for any format, at 100 kB of the module. This also refuses a list in an object's
//! place, which serde_json would read as the object's fields in order.

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde_json::{Error, Value};

pub enum Segment {
    Key(String),
    Index(usize),
}

pub fn read<T: DeserializeOwned>(json: &Value) -> Result<T, (Vec<Segment>, Error)> {
    let mut path = Vec::new();
    T::deserialize(Tracked { json, path: &mut path }).map_err(|error| (path, error))
}

struct Tracked<'a, 'p> {
    json: &'a Value,
    /// A segment is taken off again only when its value has been read.
    path: &'p mut Vec<Segment>,
}

impl<'a> de::Deserializer<'a> for Tracked<'a, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.json.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.json.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = self.json.as_array().ok_or_else(|| mismatch(self.json, &visitor))?;
        visitor.visit_seq(Items { items: items.iter().enumerate(), path: self.path })
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let fields = self.json.as_object().ok_or_else(|| mismatch(self.json, &visitor))?;
        visitor.visit_map(Fields { fields: fields.iter(), value: &Value::Null, path: self.path })
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.json.deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct tuple tuple_struct
        identifier ignored_any
    }
}

fn mismatch(json: &Value, expected: &dyn de::Expected) -> Error {
    let found = match json {
        Value::Null => Unexpected::Unit,
        Value::Bool(flag) => Unexpected::Bool(*flag),
        Value::Number(number) => {
            number.as_i64().map_or(Unexpected::Float(number.as_f64().unwrap_or_default()), Unexpected::Signed)
        }
        Value::String(text) => Unexpected::Str(text),
        Value::Array(_) => Unexpected::Seq,
        Value::Object(_) => Unexpected::Map,
    };
    Error::invalid_type(found, expected)
}

fn descend<'a, S: DeserializeSeed<'a>>(seed: S, json: &'a Value, path: &mut Vec<Segment>) -> Result<S::Value, Error> {
    let value = seed.deserialize(Tracked { json, path })?;
    path.pop();
    Ok(value)
}

struct Items<'a, 'p> {
    items: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
    path: &'p mut Vec<Segment>,
}

impl<'a> de::SeqAccess<'a> for Items<'a, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some((index, item)) = self.items.next() else { return Ok(None) };
        self.path.push(Segment::Index(index));
        descend(seed, item, self.path).map(Some)
    }
}

struct Fields<'a, 'p> {
    fields: serde_json::map::Iter<'a>,
    /// That of the key which was read last.
    value: &'a Value,
    path: &'p mut Vec<Segment>,
}

impl<'a> Fields<'a, '_> {
    fn advance(&mut self) -> Option<&'a str> {
        let (key, value) = self.fields.next()?;
        self.value = value;
        self.path.push(Segment::Key(key.clone()));
        Some(key)
    }
}

impl<'a> de::MapAccess<'a> for Fields<'a, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        descend(seed, self.value, self.path)
    }
}
