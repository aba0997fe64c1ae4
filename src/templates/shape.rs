//! A view taken apart into its shape, on which a template branches, and its texts, which a template only prints.

use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use serde::ser::{Impossible, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

/// A shape is a list of these, in the order of the view's fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token {
    None,
    Bool(bool),
    /// A variant of an enum.
    Word(Constant),
    Empty,
    /// A string that is not empty.
    Text,
    List,
    Struct,
    /// What precedes each value in a struct.
    Key(Constant),
    /// Of a list or a struct.
    End,
}

/// A string in the executable, compared by its address. One that is there twice only costs a second stencil.
#[derive(Clone, Copy, Eq)]
pub struct Constant(pub &'static str);

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

pub struct Parts {
    pub shape: Vec<Token>,
    texts: Vec<u8>,
    /// Where each text starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Parts {
    /// Fails unless the view is made of structs, lists, options, strings, booleans and enums without data.
    pub fn of(view: &impl Serialize) -> Result<Self, fmt::Error> {
        let mut parts =
            Self { shape: Vec::with_capacity(256), texts: Vec::with_capacity(4096), bounds: Vec::with_capacity(128) };
        parts.bounds.push(0);
        view.serialize(&mut parts).map(|()| parts)
    }

    pub fn count_texts(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn text(&self, at: usize) -> &[u8] {
        &self.texts[self.bounds[at]..self.bounds[at + 1]]
    }

    fn push(&mut self, token: Token) -> fmt::Result {
        self.shape.push(token);
        Ok(())
    }
}

macro_rules! refuse {
    ($($method:ident($($parameter:ty),*) -> $result:ty;)*) => {
        $(fn $method(self, $(_: $parameter),*) -> Result<$result, fmt::Error> {
            Err(fmt::Error)
        })*
    };
}

type Name = &'static str;
type Never = Impossible<(), fmt::Error>;

impl Serializer for &mut Parts {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeStruct = Self;
    type SerializeMap = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    fn serialize_str(self, text: &str) -> fmt::Result {
        if text.is_empty() {
            return self.push(Token::Empty);
        }
        self.texts.extend_from_slice(text.as_bytes());
        self.bounds.push(self.texts.len());
        self.push(Token::Text)
    }

    fn serialize_bool(self, value: bool) -> fmt::Result {
        self.push(Token::Bool(value))
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> fmt::Result {
        self.push(Token::Word(Constant(variant)))
    }

    fn serialize_none(self) -> fmt::Result {
        self.push(Token::None)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.push(Token::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.push(Token::List).map(|()| self)
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        self.push(Token::Struct).map(|()| self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Name, _: u32, _: Name, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }

    refuse! {
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> (); serialize_i64(i64) -> ();
        serialize_u8(u8) -> (); serialize_u16(u16) -> (); serialize_u32(u32) -> (); serialize_u64(u64) -> ();
        serialize_f32(f32) -> (); serialize_f64(f64) -> (); serialize_char(char) -> (); serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(Name) -> ();
        serialize_map(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }
}

impl SerializeSeq for &mut Parts {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        value.serialize(&mut **self)
    }

    fn end(self) -> fmt::Result {
        self.push(Token::End)
    }
}

impl SerializeStruct for &mut Parts {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> fmt::Result {
        self.shape.push(Token::Key(Constant(key)));
        value.serialize(&mut **self)
    }

    fn end(self) -> fmt::Result {
        self.push(Token::End)
    }
}
