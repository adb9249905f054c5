//! The widgets of one frame, and the identities that connect them with those of the next.

use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use glam::Vec2;

use super::SkinPart;
use crate::{Align, Color, FontId, FrameId, Rect, RichText};

/// The same for a widget from frame to frame, and unique within a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(u64);

impl Id {
    pub fn with(self, key: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, key).hash(&mut hasher);
        Self(hasher.finish())
    }

    fn with_words(self, label: &str) -> Self {
        let words = label.split(|it: char| it.is_numeric() || ".,:-".contains(it));
        words.filter(|word| !word.is_empty()).fold(self, Self::with)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Kind {
    /// Always a root, even if it is declared inside another widget.
    Menu,
    Panel,
    List,
    Column,
    Row,
    /// A column that can be pressed.
    Button,
    /// A row of an optional label and one of the next four.
    Control,
    Switch(bool),
    /// The fraction of its range.
    Track(f32),
    /// The node's text is the chosen option. This is all of them, one on each line.
    Chooser(Range<usize>),
    Field,
    Label,
    Image(FrameId),
    Bar(f32),
    #[default]
    Space,
}

/// A widget as the game declared it.
#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub kind: Kind,
    /// `None` for what holds no state and takes no input.
    pub id: Option<Id>,
    pub parent: Option<usize>,
    pub root: usize,
    first_child: Option<usize>,
    last_child: Option<usize>,
    next_sibling: Option<usize>,
    /// Of [`Tree::letters`].
    pub text: Range<usize>,
    pub hint: Range<usize>,
    /// A label's, as an index into [`Tree::rich`]. Its letters are also its text.
    pub rich: Option<usize>,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub align: Option<Align>,
    pub anchor: Option<Align>,
    pub offset: Vec2,
    /// In points.
    pub position: Option<Vec2>,
    pub background: Option<SkinPart>,
    pub tint: Option<Color>,
    pub backdrop: Option<Color>,
    /// These four are inherited.
    pub color: Option<Color>,
    pub text_size: Option<f32>,
    pub font: Option<FontId>,
    pub is_disabled: bool,
    pub wants_focus: bool,
    /// A menu whose contents asked for [`Ui::back`](super::Ui::back).
    pub takes_back: bool,
    pub step: Option<f32>,
    pub max_length: Option<usize>,
}

impl Node {
    pub fn is_control(&self) -> bool {
        matches!(self.kind, Kind::Button | Kind::Control)
    }

    pub fn has_box(&self) -> bool {
        matches!(self.kind, Kind::Menu | Kind::Panel | Kind::List | Kind::Button)
            || self.background.is_some()
    }
}

/// What layout made of a node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    /// The width that it shrinks to before its row wraps, and the width that it would like.
    pub least: f32,
    pub want: f32,
    pub size: Vec2,
    /// In a row: from the top left of the row's contents.
    pub offset: Vec2,
    pub content_height: f32,
    /// How far it can scroll.
    pub overflow: f32,
    pub rect: Rect,
    pub clip: Option<Rect>,
    pub can_focus: bool,
    pub memory: Memory,
}

impl Place {
    pub fn visible(&self) -> Option<Rect> {
        let rect = self.clip.map_or(self.rect, |clip| intersection(self.rect, clip));
        Some(rect).filter(|rect| rect.min.cmplt(rect.max).all())
    }
}

pub(super) fn intersection(a: Rect, b: Rect) -> Rect {
    Rect { min: a.min.max(b.min), max: a.max.min(b.max) }
}

/// What a widget keeps for as long as it is declared in every frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory {
    /// The time at which it was first shown, or was last enabled.
    pub born: f64,
    pub is_new: bool,
    pub scroll: f32,
    /// Of the scroll after a fling, in units a second.
    pub velocity: f32,
    /// Of a switch's knob, from 0 to 1.
    pub travel: f32,
}

#[derive(Default)]
pub(super) struct Tree {
    /// In the order of declaring, so a parent comes before its children.
    pub nodes: Vec<Node>,
    /// One for each node, once they are laid out.
    pub places: Vec<Place>,
    pub letters: String,
    /// Those from `rich_count` on are kept only for their memory.
    pub rich: Vec<RichText>,
    rich_count: usize,
    /// The container that new nodes go into.
    pub open: Option<usize>,
    /// The menu and the keys that new nodes are identified within.
    pub scope: Id,
    /// In painting order, once the tree is finished.
    roots: Vec<usize>,
    by_id: HashMap<Id, usize>,
    /// How many nodes asked for each identity.
    counts: HashMap<Id, u32>,
}

impl Tree {
    pub fn clear(&mut self) {
        (self.open, self.scope, self.rich_count) = (None, Id::default(), 0);
        self.nodes.clear();
        self.places.clear();
        self.letters.clear();
        self.roots.clear();
        self.by_id.clear();
        self.counts.clear();
    }

    pub fn write(&mut self, text: impl Display) -> Range<usize> {
        let start = self.letters.len();
        _ = write!(self.letters, "{text}");
        start..self.letters.len()
    }

    /// Keeps a copy, and returns its index.
    pub fn write_rich(&mut self, text: &RichText) -> usize {
        if self.rich_count == self.rich.len() {
            self.rich.push(RichText::new());
        }
        self.rich[self.rich_count].clone_from(text);
        self.rich_count += 1;
        self.rich_count - 1
    }

    /// Tells apart, by their order, the nodes that ask for one identity.
    pub fn unique(&mut self, id: Id) -> Id {
        let count = self.counts.entry(id).or_default();
        *count += 1;
        id.with(*count)
    }

    /// The identity of a labelled widget. Numbers in the label do not count, so "Volume 51%" is still
    /// "Volume 50%". They do where another label has the same words, as in "Slot 1" and "Slot 2".
    pub fn identify(&mut self, kind: &str, label: Range<usize>, last: &Self) -> Id {
        let words = self.scope.with(kind).with_words(&self.letters[label.clone()]);
        let first = self.unique(words);
        match self.counts[&words] {
            _ if last.counts.get(&words).is_some_and(|&count| count > 1) => {}
            1 => return first,
            2 => self.identify_again(words),
            _ => {}
        }
        self.identify_wholly(words, label)
    }

    fn identify_wholly(&mut self, words: Id, label: Range<usize>) -> Id {
        self.unique(words.with(1u8).with(&self.letters[label]))
    }

    /// Gives the first widget with some words, now that there is a second, the identity that it will
    /// have in the next frame. Otherwise it would be new there a second time.
    fn identify_again(&mut self, words: Id) {
        let Some(at) = self.by_id.remove(&words.with(1u32)) else { return };
        let label = self.children(at).find(|&child| self.nodes[child].kind == Kind::Label);
        let label = label.map_or(0..0, |label| self.nodes[label].text.clone());
        let id = self.identify_wholly(words, label);
        self.nodes[at].id = Some(id);
        self.by_id.insert(id, at);
    }

    pub fn push(&mut self, kind: Kind, id: Option<Id>, text: Range<usize>) -> usize {
        let (at, parent) = (self.nodes.len(), self.open.filter(|_| kind != Kind::Menu));
        let root = parent.map_or(at, |parent| self.nodes[parent].root);
        self.nodes.push(Node { kind, id, parent, root, text, ..Node::default() });
        self.by_id.extend(id.map(|id| (id, at)));
        match parent.map(|parent| (parent, self.nodes[parent].last_child.replace(at))) {
            Some((_, Some(sibling))) => self.nodes[sibling].next_sibling = Some(at),
            Some((parent, None)) => self.nodes[parent].first_child = Some(at),
            None => self.roots.push(at),
        }
        at
    }

    /// Passes on what is inherited, and puts the menus over the other roots.
    pub fn finish(&mut self) {
        for at in 0..self.nodes.len() {
            let Some(parent) = self.nodes[at].parent else { continue };
            let Node { color, text_size, font, is_disabled, .. } = self.nodes[parent];
            let node = &mut self.nodes[at];
            (node.color, node.font) = (node.color.or(color), node.font.or(font));
            node.text_size = node.text_size.or(text_size);
            node.is_disabled |= is_disabled;
        }
        self.roots.sort_unstable_by_key(|&at| (self.nodes[at].kind == Kind::Menu, at));
    }

    pub fn index(&self, id: impl Into<Option<Id>>) -> Option<usize> {
        self.by_id.get(&id.into()?).copied()
    }

    pub fn text(&self, at: usize) -> &str {
        &self.letters[self.nodes[at].text.clone()]
    }

    pub fn roots(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.roots.iter().copied()
    }

    pub fn top_menu(&self) -> Option<usize> {
        self.roots.last().copied().filter(|&at| self.nodes[at].kind == Kind::Menu)
    }

    pub fn children(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.nodes[at].first_child, |&at| self.nodes[at].next_sibling)
    }

    /// The node itself, and then outwards.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(at), |&at| self.nodes[at].parent)
    }

    /// The node itself and all that it holds, in order.
    pub fn within(&self, top: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(top), move |&at| {
            let mut inside = self.ancestors(at).take_while(|&at| at != top);
            self.nodes[at].first_child.or_else(|| inside.find_map(|at| self.nodes[at].next_sibling))
        })
    }

    /// The innermost button or control that a node is part of.
    pub fn control_of(&self, at: usize) -> Option<usize> {
        self.ancestors(at).find(|&at| self.nodes[at].is_control())
    }

    /// The part of a control that shows its value.
    pub fn field(&self, control: usize) -> Option<usize> {
        self.nodes[control].last_child.filter(|_| self.nodes[control].kind == Kind::Control)
    }

    pub fn field_kind(&self, control: usize) -> Option<&Kind> {
        self.field(control).map(|at| &self.nodes[at].kind)
    }

    /// Whether it is enabled, and under no menu.
    pub fn is_live(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        !node.is_disabled && self.top_menu().is_none_or(|menu| menu == node.root)
    }

    /// Whether a press on it is the UI's, and not the game's.
    pub fn is_solid(&self, at: usize) -> bool {
        self.nodes[at].is_control() || self.nodes[at].has_box() || self.places[at].overflow > 0.0
    }

    /// The innermost solid node at a point, in the topmost root that has one and is under no menu.
    pub fn hit(&self, point: Vec2) -> Option<usize> {
        let is_hit = |&at: &usize| {
            self.is_solid(at) && self.places[at].visible().is_some_and(|it| it.contains(point))
        };
        let count = if self.top_menu().is_some() { 1 } else { usize::MAX };
        self.roots().rev().take(count).find_map(|root| self.within(root).filter(is_hit).last())
    }
}
