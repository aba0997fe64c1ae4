//! The strings of a program: literals, templates, JSON, files and Base64.

use super::{LAYOUT, Printer, call};
use crate::model::Type;
use crate::model::program::{Slot, Value};
use crate::sdk::java::syntax::string;
use crate::sdk::print;

/// A constant holds 65,535 bytes, and a character takes up to six.
const LONGEST_CONSTANT: usize = 10_000;

enum Piece {
    Text(String),
    /// An expression for a string, or for an Output of one.
    Hole(String),
    /// The source goes on in a new line.
    Break,
}

impl Printer<'_> {
    pub(super) fn text(&self, value: &Value, depth: usize) -> String {
        let utf8 = || self.import("java.nio.charset.StandardCharsets") + ".UTF_8";
        let mut pieces = Vec::new();
        match value {
            Value::File(path) => return format!("new String(read({}), {})", string(path), utf8()),
            Value::Base64(inner) => {
                let encoded =
                    |bytes| format!("{}.getEncoder().encodeToString({bytes})", self.import("java.util.Base64"));
                if let Value::File(path) = &**inner {
                    return encoded(format!("read({})", string(path)));
                }
                return self.applied(inner, depth, |text| {
                    let text = if text.contains('+') { format!("({text})") } else { text.to_owned() };
                    encoded(format!("{text}.getBytes({})", utf8()))
                });
            }
            Value::Json(inner) => self.json(inner, true, depth, &mut pieces),
            Value::Template(parts) => parts.iter().for_each(|part| self.part(part, depth, &mut pieces)),
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) | Value::Config(_) => {
                self.part(value, depth, &mut pieces);
            }
            Value::List(_) | Value::Map(_) | Value::Object(_) | Value::Reference(_) => unreachable!("it is no text"),
        }
        self.joined(pieces, self.bound.is_output(value), depth)
    }

    /// What `change` makes of a value, inside the Output if it is one.
    fn applied(&self, value: &Value, depth: usize, change: impl Fn(&str) -> String) -> String {
        let code = self.value(value, Slot::DYNAMIC, depth);
        match change("it") {
            same if same == "it" => code,
            changed if self.bound.is_output(value) => format!("{code}.applyValue(it -> {changed})"),
            _ => change(&code),
        }
    }

    /// A number as Terraform writes it, and any other value as `other` does.
    fn hole(&self, value: &Value, depth: usize, other: impl Fn(&str, &Type) -> String) -> Piece {
        let ty = self.bound.type_of_part(value);
        Piece::Hole(self.applied(value, depth + 1, |code| {
            if *ty == Type::Number {
                format!("{}.valueOf({code}).stripTrailingZeros().toPlainString()", self.import("java.math.BigDecimal"))
            } else {
                other(code, ty)
            }
        }))
    }

    fn part(&self, part: &Value, depth: usize, pieces: &mut Vec<Piece>) {
        if let Value::String(text) = part {
            for line in text.split_inclusive('\n') {
                pieces.push(Piece::Text(line.to_owned()));
                pieces.extend(line.ends_with('\n').then_some(Piece::Break));
            }
        } else {
            let text = |code: &str, ty: &Type| {
                if *ty == Type::String { code.to_owned() } else { format!("String.valueOf({code})") }
            };
            pieces.push(self.hole(part, depth, text));
        }
    }

    /// JSON is written out as text, since the runtime's own way drops nulls and orders keys anew in each run.
    fn json(&self, value: &Value, is_top: bool, depth: usize, pieces: &mut Vec<Piece>) {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let mut collection = |brackets: [&str; 2], entries: Vec<(String, &Value)>| {
            pieces.push(Piece::Text(brackets[0].to_owned()));
            for (at, (key, value)) in entries.into_iter().enumerate() {
                if at > 0 {
                    pieces.push(Piece::Text(",".to_owned()));
                    pieces.extend((is_top || matches!(value, Value::List(_) | Value::Map(_))).then_some(Piece::Break));
                }
                pieces.push(Piece::Text(key));
                self.json(value, false, depth, pieces);
            }
            pieces.push(Piece::Text(brackets[1].to_owned()));
        };
        match value {
            Value::List(items) => collection(["[", "]"], items.iter().map(|item| (String::new(), item)).collect()),
            Value::Map(entries) => {
                collection(["{", "}"], entries.iter().map(|(key, it)| (quoted(key) + ":", it)).collect())
            }
            Value::Null => pieces.push(Piece::Text("null".to_owned())),
            Value::Bool(value) => pieces.push(Piece::Text(value.to_string())),
            Value::Number(value) => pieces.push(Piece::Text(print::number(*value))),
            Value::String(text) => pieces.push(Piece::Text(quoted(text))),
            Value::Object(_)
            | Value::Config(_)
            | Value::Reference(_)
            | Value::Template(_)
            | Value::Json(_)
            | Value::File(_)
            | Value::Base64(_) => {
                let class = || self.import("com.pulumi.codegen.internal.Serialization");
                pieces.push(self.hole(value, depth, |code, _| format!("{}.serializeJson({code})", class())));
            }
        }
    }

    /// The pieces as a sum of strings, which is the format of `Output.format` if any of them is an Output.
    fn joined(&self, pieces: Vec<Piece>, is_output: bool, depth: usize) -> String {
        let (mut lines, mut line, mut text) = (Vec::new(), Vec::new(), String::new());
        let (mut arguments, mut length) = (Vec::new(), 0);
        let mut flush = |text: &mut String, line: &mut Vec<String>| {
            let characters: Vec<_> = text.drain(..).collect();
            length += characters.len();
            line.extend(characters.chunks(LONGEST_CONSTANT).map(|chunk| string(&String::from_iter(chunk))));
        };
        for piece in pieces.into_iter().chain([Piece::Break]) {
            match piece {
                Piece::Text(more) if is_output => text.push_str(&more.replace('%', "%%")),
                Piece::Text(more) => text.push_str(&more),
                Piece::Hole(code) if is_output => {
                    text.push_str("%s");
                    arguments.push(code);
                }
                Piece::Hole(code) => {
                    flush(&mut text, &mut line);
                    line.push(code);
                }
                Piece::Break => {
                    flush(&mut text, &mut line);
                    lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
                }
            }
        }
        let sum = if lines.is_empty() {
            string("")
        } else if length > LONGEST_CONSTANT {
            // javac would make one constant of a sum.
            call("String.join", &[vec![string("")], lines.concat()].concat(), depth)
        } else {
            let gap = format!("\n{}+ ", LAYOUT.indent.repeat(depth + 1));
            lines.iter().map(|line| line.join(" + ")).collect::<Vec<_>>().join(&gap)
        };
        if !is_output {
            return sum;
        }
        arguments.insert(0, sum);
        call(&format!("{}.format", self.output()), &arguments, depth)
    }
}
