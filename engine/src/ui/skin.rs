//! The pictures, colours and spacing of the UI.

use glam::Vec2;

use super::tree::{Kind, Node};
use crate::{Color, FontId, FrameId, TextStyle};

/// A picture of a [`Skin`], which is drawn as a [nine-slice](crate::Shape::NineSlice).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinPart {
    /// One with no borders is stretched evenly.
    pub frame: FrameId,
    /// The default frames are grey, and get their colour from this.
    pub tint: Color,
}

impl From<FrameId> for SkinPart {
    /// With no tint.
    fn from(frame: FrameId) -> Self {
        Self { frame, tint: Color::WHITE }
    }
}

/// How the [`Ui`](super::Ui) looks. Lengths are in its [units](super::Ui::scale).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Of all text.
    pub font: FontId,
    /// 16 by default.
    pub text_size: f32,
    /// Of all text but headings.
    pub text_color: Color,
    /// Of headings and the titles of menus: 32 by default.
    pub heading_size: f32,
    /// Of those.
    pub heading_color: Color,
    /// The colour of the shadow under text.
    pub text_shadow: Color,
    /// The units that a pixel of a part covers: 2 by default.
    pub pixel: f32,
    /// Between a panel's edge and its contents: 20 by default.
    pub padding: f32,
    /// Between neighbours: 8 by default.
    pub gap: f32,
    /// The least height of a button or a control: 44 by default.
    pub control_height: f32,
    /// Covers what is behind a menu.
    pub backdrop: Color,
    /// The box of a menu or a panel.
    pub panel: SkinPart,
    /// A button at rest.
    pub button: SkinPart,
    /// A button with the focus, or under the mouse.
    pub button_focused: SkinPart,
    /// A button that is held down.
    pub button_pressed: SkinPart,
    /// The sunken box of a list, a text field, a choice, a bar, a slider or a switch.
    pub well: SkinPart,
    /// What fills a bar, a slider or a switch.
    pub fill: SkinPart,
    /// Of a slider, a switch or a scroll bar.
    pub knob: SkinPart,
    /// Of a choice. It points right, and is drawn at its own size.
    pub arrow: SkinPart,
    /// Drawn over the widget that has the focus, a pixel beyond its edges. Its tint colours the caret.
    pub focus: SkinPart,
    /// The keys that a pad types with, a row on each line.
    pub letters: &'static str,
}

impl Skin {
    /// In units, with no alignment or wrapping.
    pub(super) fn style(&self, node: &Node) -> TextStyle {
        TextStyle::new(self.size_of_text(node)).font(node.font.unwrap_or(self.font))
    }

    pub(super) fn size_of_text(&self, node: &Node) -> f32 {
        node.text_size.unwrap_or(self.text_size)
    }

    /// Between a node's edges and its contents, on each side.
    pub(super) fn padding_of(&self, node: &Node) -> Vec2 {
        match node.kind {
            Kind::Menu | Kind::Panel => Vec2::splat(self.padding),
            Kind::List => Vec2::new(16.0, 8.0),
            Kind::Button => {
                // One that is given a small size needs the room for its contents.
                let side = [node.width, node.height].into_iter().flatten().fold(f32::MAX, f32::min);
                Vec2::new(16.0, 10.0).min(Vec2::splat((side / 8.0).max(6.0)))
            }
            Kind::Control => Vec2::new(8.0, 4.0),
            Kind::Row | Kind::Column if node.has_box() => Vec2::splat(self.gap),
            _ => Vec2::ZERO,
        }
    }
}
