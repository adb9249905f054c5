//! The painting order of the parents and children in one pack.
//!
//! A subtree paints as one, at the place and with the sort key of its root. Here the *root* is the
//! highest ancestor that is reached without leaving the pack.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member {
    pub row: u32,
    pub root: u32,
    /// Ascends in painting order within a subtree.
    pub rank: u32,
}

/// The rows of a pack that are parents or children.
#[derive(Default)]
pub(crate) struct Subtrees {
    by_row: Vec<Member>,
    in_order: Vec<Member>,
}

impl Subtrees {
    pub(super) fn clear(&mut self) {
        self.by_row.clear();
        self.in_order.clear();
    }

    pub(super) fn push(&mut self, member: Member) {
        self.by_row.push(member);
    }

    pub(super) fn finish(&mut self) {
        self.by_row.sort_unstable_by_key(|member| member.row);
        self.in_order.extend(&self.by_row);
        self.in_order.sort_unstable_by_key(|member| (member.root, member.rank));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_row.is_empty()
    }

    /// The members among some rows.
    #[inline]
    pub fn among(&self, rows: Range<usize>) -> &[Member] {
        if self.is_empty() {
            return &[];
        }
        let before = |row: usize| self.by_row.partition_point(|own| (own.row as usize) < row);
        &self.by_row[before(rows.start)..before(rows.end)]
    }

    /// The tie-break between equal keys: the root's row, then the rank within the subtree.
    #[inline]
    pub fn place(&self, row: u32) -> [u32; 2] {
        let member = self.among(row as usize..row as usize + 1).first();
        member.map_or([row, 0], |member| [member.root, member.rank])
    }

    /// Appends to `rows` the ranges that pass `is_seen`, with each subtree at its root's place.
    pub fn arrange(
        &self,
        chunks: impl Iterator<Item = Range<usize>>,
        is_seen: impl Fn(usize) -> bool,
        rows: &mut Vec<Range<usize>>,
    ) {
        let mut waiting = self.in_order.iter().peekable();
        for chunk in chunks {
            let first = rows.len();
            let mut add = |new: Range<usize>| match rows[first..].last_mut() {
                _ if new.is_empty() || !is_seen(new.start) => {}
                Some(last) if last.end == new.start => last.end = new.end,
                _ => rows.push(new),
            };
            let mut start = chunk.start;
            for gap in self.among(chunk.clone()) {
                add(std::mem::replace(&mut start, gap.row as usize + 1)..gap.row as usize);
                while let Some(member) = waiting.next_if(|member| member.root == gap.row) {
                    add(member.row as usize..member.row as usize + 1);
                }
            }
            add(start..chunk.end);
        }
    }
}
