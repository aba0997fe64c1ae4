//! What a template gives for every view of one shape: fixed text, and holes for the view's texts.

use std::ops::Range;

use tera::value::Key;
use tera::{Context, Map, Value};

use super::shape::Token;

/// Stands on both sides of a hole's number. Tera sees no text of the view, and no template has this character.
const MARK: char = '\0';

pub struct Stencil {
    marked: String,
    /// A part of `marked`, and the hole that follows it.
    steps: Vec<(Range<u32>, u32)>,
    /// Where the part after the last hole starts.
    tail: usize,
}

impl Stencil {
    /// `render` runs the template on a view of this shape that has a numbered hole in place of each text.
    pub fn cut<E>(shape: &[Token], render: impl FnOnce(&Context) -> Result<String, E>) -> Result<Self, E> {
        let mut context = Context::new();
        let mut reader = Reader { tokens: shape[1..].iter(), holes: 0 };
        while let Some((key, value)) = reader.field() {
            context.insert_value(key, value);
        }
        let marked = render(&context)?;

        let (mut steps, mut tail) = (Vec::new(), 0);
        let mut marks = memchr::memchr_iter(MARK as u8, marked.as_bytes());
        while let (Some(open), Some(close)) = (marks.next(), marks.next()) {
            let hole = marked[open + 1..close].parse().expect("a template only prints its texts");
            steps.push((tail as u32..open as u32, hole));
            tail = close + 1;
        }
        Ok(Self { marked, steps, tail })
    }

    /// Each fixed text with the number of the hole that follows it.
    pub fn steps(&self) -> impl Iterator<Item = (&[u8], usize)> {
        let text = self.marked.as_bytes();
        self.steps.iter().map(|(part, hole)| (&text[part.start as usize..part.end as usize], *hole as usize))
    }

    pub fn tail(&self) -> &[u8] {
        &self.marked.as_bytes()[self.tail..]
    }
}

struct Reader<'a> {
    tokens: std::slice::Iter<'a, Token>,
    holes: usize,
}

impl Reader<'_> {
    /// `None` at the end of a struct.
    fn field(&mut self) -> Option<(&'static str, Value)> {
        let Token::Key(key) = self.tokens.next()? else { return None };
        Some((key.0, self.value()?))
    }

    /// `None` at the end of a list.
    fn value(&mut self) -> Option<Value> {
        Some(match *self.tokens.next()? {
            Token::End | Token::Key(_) => return None,
            Token::None => Value::none(),
            Token::Bool(value) => value.into(),
            Token::Word(word) => word.0.into(),
            Token::Empty => "".into(),
            Token::Text => {
                self.holes += 1;
                format!("{MARK}{}{MARK}", self.holes - 1).into()
            }
            Token::List => std::iter::from_fn(|| self.value()).collect::<Vec<_>>().into(),
            Token::Struct => {
                let fields = std::iter::from_fn(|| self.field());
                fields.map(|(key, value)| (Key::Str(key), value)).collect::<Map>().into()
            }
        })
    }
}
