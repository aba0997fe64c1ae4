//! An entity's properties as one kind of tree, and the made-up values that we send for them.

use rmpv::Value;

use crate::terraform::{Attribute, Block, Named, Nesting, Type};

/// The key of a made-up map's one entry.
const MAP_KEY: &str = "key";

/// An attribute, a block, or a field of an object type.
pub struct Node {
    pub name: String,
    /// Dotted, without indexes.
    pub path: String,
    /// 1 at the top level.
    pub depth: usize,
    /// The collections around `leaf`, from the outside in.
    pub collections: Vec<Collection>,
    pub leaf: Leaf,
    /// Whether a configuration may set it: neither it nor anything around it is only computed.
    pub is_input: bool,
    pub is_required: bool,
    pub is_write_only: bool,
    pub is_sensitive: bool,
    /// Whether the schema has the limit of one item already.
    pub has_one_item: bool,
    /// Whether the schema calls it deprecated and does not say why.
    pub lacks_deprecation_text: bool,
    /// What stands for it when it is left out: a block is then empty, not null.
    absent: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Map,
}

pub enum Leaf {
    Bool,
    Number,
    String,
    /// A dynamic value or a tuple, which we only ever leave out or make unknown.
    Other,
    Object(Vec<Node>),
}

/// One of two sets of made-up values, which differ in every leaf.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sample {
    First,
    Second,
}

pub fn unknown() -> Value {
    Value::Ext(0, vec![0])
}

/// An object with `value` for each of `nodes`.
pub fn object(nodes: &[Node], mut value: impl FnMut(&Node) -> Value) -> Value {
    Value::Map(nodes.iter().map(|node| (node.name.as_str().into(), value(node))).collect())
}

/// Every node below `nodes`, the shallowest first.
pub fn flatten(nodes: &[Node]) -> Vec<&Node> {
    let mut all: Vec<_> = nodes.iter().collect();
    let mut next = 0;
    while let Some(&node) = all.get(next) {
        all.extend(node.children());
        next += 1;
    }
    all
}

/// Whether `path` is `outer` or lies below it. Everything lies below the empty path.
pub fn is_within(path: &str, outer: &str) -> bool {
    outer.is_empty() || path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Calls `visit` with each node that `object` has a value for, and with the value inside its collections.
pub fn walk<'a>(nodes: &'a [Node], object: &'a Value, visit: &mut impl FnMut(&'a Node, &'a Value)) {
    for node in nodes {
        let inner = node.collections.iter().fold(&object[node.name.as_str()], |value, collection| match collection {
            Collection::List | Collection::Set => &value[0],
            Collection::Map => &value[MAP_KEY],
        });
        if !inner.is_nil() {
            visit(node, inner);
            walk(node.children(), inner, visit);
        }
    }
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match &self.leaf {
            Leaf::Object(children) => children,
            Leaf::Bool | Leaf::Number | Leaf::String | Leaf::Other => &[],
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.leaf, Leaf::Object(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.collections.first(), Some(Collection::List | Collection::Set))
    }

    /// Whether it is the optional `id` or the `timeouts` that the SDK adds to a resource, and treats unlike any input.
    pub fn is_sdk_extra(&self) -> bool {
        !self.is_required && (self.path == "id" || self.path == "timeouts" && self.is_object())
    }

    pub fn absent(&self) -> Value {
        self.absent.clone()
    }

    /// `leaf` as the one element of each of the node's collections.
    pub fn holding(&self, leaf: Value) -> Value {
        wrapped(&self.collections, leaf)
    }

    /// The node with one object in it, whose fields `value` gives.
    pub fn holding_object(&self, value: impl FnMut(&Node) -> Value) -> Value {
        self.holding(object(self.children(), value))
    }

    /// A made-up value. An object gets one field, which is enough to tell the two samples apart.
    pub fn sample(&self, sample: Sample) -> Value {
        self.leaf_sample(sample).map_or(Value::Nil, |leaf| self.holding(leaf))
    }

    /// The list or set with two different elements.
    pub fn two_items(&self) -> Value {
        let leaves = [Sample::First, Sample::Second].map(|sample| self.leaf_sample(sample).unwrap_or(Value::Nil));
        Value::Array(leaves.map(|leaf| wrapped(&self.collections[1..], leaf)).into())
    }

    fn leaf_sample(&self, sample: Sample) -> Option<Value> {
        let is_first = sample == Sample::First;
        Some(match &self.leaf {
            Leaf::Bool => is_first.into(),
            Leaf::Number => (if is_first { 1 } else { 2 }).into(),
            Leaf::String => (if is_first { "tfbridge-one" } else { "tfbridge-two" }).into(),
            Leaf::Other => return None,
            Leaf::Object(children) => {
                let settable = children.iter().filter(|child| child.is_input && !matches!(child.leaf, Leaf::Other));
                let chosen = settable.min_by_key(|child| child.is_object()).map(|child| &child.name);
                object(
                    children,
                    |child| if Some(&child.name) == chosen { child.sample(sample) } else { child.absent() },
                )
            }
        })
    }
}

fn wrapped(collections: &[Collection], leaf: Value) -> Value {
    collections.iter().rfold(leaf, |inner, collection| match collection {
        Collection::List | Collection::Set => Value::Array(vec![inner]),
        Collection::Map => Value::Map(vec![(MAP_KEY.into(), inner)]),
    })
}

pub fn nodes(block: &Block) -> Vec<Node> {
    Parent { path: "", depth: 0, is_input: true }.block(block)
}

/// What a node passes on to its children.
#[derive(Clone, Copy)]
struct Parent<'a> {
    path: &'a str,
    depth: usize,
    is_input: bool,
}

impl Parent<'_> {
    fn block(self, block: &Block) -> Vec<Node> {
        let mut nodes = self.attributes(&block.attributes);
        nodes.extend(block.block_types.iter().map(|(name, nested)| {
            let mut node = self.node(name);
            node.is_required = nested.min_items > 0;
            node.has_one_item = nested.max_items == 1;
            node.lacks_deprecation_text = nested.block.deprecated && nested.block.deprecation_message.is_none();
            node.collections.extend(collection(nested.nesting_mode));
            node.leaf = Leaf::Object(node.as_parent().block(&nested.block));
            node.absent = match nested.nesting_mode {
                Nesting::Single => Value::Nil,
                Nesting::Group => object(node.children(), Node::absent),
                Nesting::List | Nesting::Set => Value::Array(Vec::new()),
                Nesting::Map => Value::Map(Vec::new()),
            };
            node
        }));
        nodes
    }

    fn attributes(self, attributes: &Named<Attribute>) -> Vec<Node> {
        let node = |(name, attribute): (&str, &Attribute)| {
            let mut node = self.node(name);
            node.is_input &= attribute.required || attribute.optional;
            node.is_required = attribute.required;
            node.is_write_only = attribute.write_only;
            node.is_sensitive = attribute.sensitive;
            node.lacks_deprecation_text = attribute.deprecated && attribute.deprecation_message.is_none();
            match &attribute.nested_type {
                Some(nested) => {
                    node.collections.extend(collection(nested.nesting_mode));
                    node.leaf = Leaf::Object(node.as_parent().attributes(&nested.attributes));
                    node
                }
                None => node.typed(attribute.ty.as_ref().unwrap_or(&Type::Dynamic)),
            }
        };
        attributes.iter().map(node).collect()
    }

    fn node(self, name: &str) -> Node {
        Node {
            name: name.to_owned(),
            path: if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) },
            depth: self.depth + 1,
            collections: Vec::new(),
            leaf: Leaf::Other,
            is_input: self.is_input,
            is_required: false,
            is_write_only: false,
            is_sensitive: false,
            has_one_item: false,
            lacks_deprecation_text: false,
            absent: Value::Nil,
        }
    }
}

impl Node {
    fn as_parent(&self) -> Parent<'_> {
        Parent { path: &self.path, depth: self.depth, is_input: self.is_input }
    }

    fn typed(mut self, ty: &Type) -> Self {
        self.leaf = match ty {
            Type::Bool => Leaf::Bool,
            Type::Number => Leaf::Number,
            Type::String => Leaf::String,
            Type::Dynamic | Type::Tuple(_) => Leaf::Other,
            Type::Object(object) => {
                Leaf::Object(object.fields.iter().map(|(name, ty)| self.as_parent().node(name).typed(ty)).collect())
            }
            Type::List(element) => return self.inside(Collection::List).typed(element),
            Type::Set(element) => return self.inside(Collection::Set).typed(element),
            Type::Map(element) => return self.inside(Collection::Map).typed(element),
        };
        self
    }

    fn inside(mut self, collection: Collection) -> Self {
        self.collections.push(collection);
        self
    }
}

fn collection(nesting: Nesting) -> Option<Collection> {
    match nesting {
        Nesting::Single | Nesting::Group => None,
        Nesting::List => Some(Collection::List),
        Nesting::Set => Some(Collection::Set),
        Nesting::Map => Some(Collection::Map),
    }
}
