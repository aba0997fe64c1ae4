//! The order of the resources, and what each depends on.
//!
//! Terraform records that a block depends on blocks, and lists the indirect ones too. Pulumi wants resources, and a
//! program that names only the direct ones.

use std::cmp::Reverse;

use ahash::{HashMap, HashSet};

use super::address::Keyed;
use super::estate::Estate;

/// Where both of two blocks have more instances than this, they are not joined each to each.
const MOST_JOINED: usize = 8;

/// Blocks are indexes into the state's, and members into the estate's.
pub struct Graph<'a> {
    estate: &'a Estate<'a>,
    /// Each member comes after those that it may depend on.
    pub order: Vec<usize>,
    /// For each block, all that it depends on.
    before: Vec<HashSet<usize>>,
    /// Those of them that it does not reach through another.
    direct: Vec<Vec<usize>>,
    members: Vec<Vec<usize>>,
    /// The members of a block that are within an instance of a module, at any depth.
    within: HashMap<(usize, &'a [Keyed]), Vec<usize>>,
    /// For two large blocks and the module that they share, the member that waits for all of the second.
    leaders: HashMap<(usize, usize, &'a [Keyed]), usize>,
}

impl<'a> Graph<'a> {
    pub fn new(estate: &'a Estate<'a>) -> Self {
        let blocks = &estate.state.blocks;
        let mut members = vec![Vec::new(); blocks.len()];
        let mut within: HashMap<_, Vec<_>> = HashMap::default();
        for (at, instance) in estate.members.iter().map(|member| member.instance).enumerate() {
            members[instance.block].push(at);
            for depth in 0..=instance.module.len() {
                within.entry((instance.block, &instance.module[..depth])).or_default().push(at);
            }
        }
        let moved = (0..blocks.len()).filter(|&block| !members[block].is_empty());
        let by_address: HashMap<&str, usize> = moved.map(|block| (blocks[block].address.as_str(), block)).collect();
        let named_by = |members: &Vec<usize>| {
            let addresses = members.iter().flat_map(|&at| &estate.members[at].instance.object.dependencies);
            let mut blocks: Vec<_> = addresses.filter_map(|it| by_address.get(it.as_str()).copied()).collect();
            blocks.sort_unstable();
            blocks.dedup();
            blocks
        };
        let mut named: Vec<Vec<usize>> = members.iter().map(named_by).collect();

        let sorted = dependencies_first(&named);
        let mut position = vec![0; blocks.len()];
        sorted.iter().enumerate().for_each(|(at, &block)| position[block] = at);
        for (block, others) in named.iter_mut().enumerate() {
            // Dependencies that Terraform recorded at different times can form a cycle.
            others.retain(|&other| position[other] < position[block]);
            others.sort_by_key(|&other| Reverse(position[other]));
        }
        let direct_among = |others: &Vec<usize>| {
            let (mut direct, mut reached) = (Vec::new(), HashSet::<usize>::default());
            for &other in others {
                if !reached.contains(&other) {
                    direct.push(other);
                    reached.extend(&named[other]);
                }
            }
            direct.reverse();
            direct
        };
        Self {
            estate,
            order: sorted.iter().flat_map(|&block| &members[block]).copied().collect(),
            direct: named.iter().map(direct_among).collect(),
            before: named.into_iter().map(HashSet::from_iter).collect(),
            members,
            within,
            leaders: HashMap::default(),
        }
    }

    pub fn block(&self, member: usize) -> usize {
        self.estate.members[member].instance.block
    }

    /// The blocks that a member depends on, directly or not.
    pub fn before(&self, member: usize) -> &HashSet<usize> {
        &self.before[self.block(member)]
    }

    /// Whether no instance of a module has the one while another instance of it has the other.
    pub fn are_neighbours(&self, member: usize, other: usize) -> bool {
        self.estate.members[other].instance.module.starts_with(self.shared_module(member, other))
    }

    pub fn have_same_key(&self, member: usize, other: usize) -> bool {
        self.estate.members[member].instance.own.key == self.estate.members[other].instance.own.key
    }

    /// The instance that `member` is in, of the innermost module that has both blocks.
    fn shared_module(&self, member: usize, other: usize) -> &'a [Keyed] {
        let [ours, theirs] = [member, other].map(|at| &self.estate.members[at].instance.module);
        &ours[..ours.iter().zip(theirs).take_while(|(a, b)| a.name == b.name).count()]
    }

    /// What a member must wait for beside those that it refers to. Call it for the members in their order.
    pub fn depends_on(&mut self, member: usize, referred: &[usize]) -> Vec<usize> {
        let block = self.block(member);
        let covered: HashSet<_> = referred.iter().map(|&other| self.block(other)).collect();
        let mut found = Vec::new();
        for &other in self.direct[block].iter().filter(|other| !covered.contains(other)) {
            let module = self.shared_module(member, self.members[other][0]);
            let all = self.within.get(&(other, module)).map_or(&[][..], Vec::as_slice);
            let is_large = all.len().min(self.within[&(block, module)].len()) > MOST_JOINED;
            match is_large.then(|| *self.leaders.entry((block, other, module)).or_insert(member)) {
                Some(leader) if leader != member => found.push(leader),
                _ => found.extend(all),
            }
        }
        let mut seen = HashSet::default();
        found.retain(|&other| seen.insert(other));
        found
    }
}

/// All nodes, each after those that it has edges to, as far as there is no cycle. Otherwise they keep their order.
fn dependencies_first(edges: &[Vec<usize>]) -> Vec<usize> {
    let (mut sorted, mut seen) = (Vec::new(), vec![false; edges.len()]);
    for start in 0..edges.len() {
        let mut path =
            Vec::from_iter((!std::mem::replace(&mut seen[start], true)).then(|| (start, edges[start].iter())));
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&next| !seen[next]) {
                Some(&next) => {
                    seen[next] = true;
                    path.push((next, edges[next].iter()));
                }
                None => {
                    sorted.push(*node);
                    path.pop();
                }
            }
        }
    }
    sorted
}
