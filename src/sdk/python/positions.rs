//! The order of the arguments that a program may pass by position.
//!
//! As in published SDKs it is the byte order of the properties, and a function's `opts` comes last. An argument that a
//! later release adds would shift those after it, so the lock lists such latecomers, and they go to the end.

use ahash::HashMap;

use crate::model::{Package, Parent};
use crate::sdk::names::{Key, Name, Namer, Place};

/// Stands for `opts` in an order. No property has this name, and all sort before it.
const OPTIONS: &str = "~opts";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Signature {
    /// A resource's inputs, after its name and `opts`.
    Constructor,
    /// All of a resource's properties, after its name, ID and `opts`.
    Get,
    /// A function's arguments, and `opts`.
    Call,
    /// The constructor of a function's result.
    Result,
}

impl Signature {
    fn of(parent: Parent) -> &'static [Self] {
        match parent {
            Parent::Provider => &[Self::Constructor],
            Parent::Resource(_) => &[Self::Constructor, Self::Get],
            Parent::Function(_) => &[Self::Call, Self::Result],
            Parent::Config | Parent::Type(_) => &[],
        }
    }

    fn role(self) -> &'static str {
        match self {
            Self::Constructor => "init-order",
            Self::Get => "get-order",
            Self::Call => "call-order",
            Self::Result => "result-order",
        }
    }
}

pub struct Positions<'a> {
    package: &'a Package,
    /// Names in the schema, joined by commas.
    latecomers: HashMap<(Parent, Signature), &'a str>,
}

impl<'a> Positions<'a> {
    pub fn new(namer: &Namer<'a>) -> Self {
        let kept = |(parent, signature): (Parent, Signature)| {
            Some(((parent, signature), namer.kept(namer.place(parent, signature.role()))?))
        };
        Self { package: namer.package, latecomers: signatures(namer.package).filter_map(kept).collect() }
    }

    /// Each argument as its index among the parent's properties, or `None` for `opts`.
    pub fn order(&self, parent: Parent, signature: Signature) -> Vec<Option<usize>> {
        let properties = self.package.properties(parent);
        let takes_all = matches!(signature, Signature::Get | Signature::Result);
        let mut order: Vec<_> =
            (0..properties.len()).filter(|&at| takes_all || properties[at].input).map(Some).collect();
        order.extend((signature == Signature::Call).then_some(None));
        if let Some(latecomers) = self.latecomers.get(&(parent, signature)) {
            let ranks: HashMap<_, _> = latecomers.split(',').zip(0_usize..).collect();
            order.sort_by_key(|at| ranks.get(properties[(*at)?].name.as_str()));
        }
        order
    }

    /// Whether the lock has a say in the order.
    pub fn is_kept(&self, parent: Parent, signature: Signature) -> bool {
        self.latecomers.contains_key(&(parent, signature))
    }

    /// Every order is listed, since it depends on all of a parent's properties.
    pub fn entries(&self) -> impl Iterator<Item = (Key, Name)> {
        signatures(self.package).map(|(parent, signature)| {
            let properties = self.package.properties(parent);
            let order = self.order(parent, signature).into_iter();
            let names: Vec<_> = order.map(|at| at.map_or(OPTIONS, |at| &properties[at].name)).collect();
            (Place::of(self.package, parent, signature.role()).key(), Name { is: names.join(","), ..Name::default() })
        })
    }
}

fn signatures(package: &Package) -> impl Iterator<Item = (Parent, Signature)> + use<> {
    package.parents().flat_map(|parent| Signature::of(parent).iter().map(move |&signature| (parent, signature)))
}
