//! Text as pixels, in the embedded font.

use std::sync::LazyLock;

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};

static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::new(include_bytes!("font/DejaVuSans-subset.ttf")).ok());
/// A size is the height of a line, of which the em is this much.
const EM: f32 = 0.86;
/// From the middle of a capital down to the baseline, in ems.
const HALF_A_CAPITAL: f32 = 0.365;

pub fn is_readable() -> bool {
    FONT.is_some()
}

/// Each glyph, with how far it moves the pen.
fn glyphs(text: &str, size: u32) -> Vec<(GlyphId, f32)> {
    let Some(font) = &*FONT else { return Vec::new() };
    let (letters, metrics) =
        (font.charmap(), font.glyph_metrics(Size::new(size as f32 * EM), LocationRef::default()));
    let ids = text.chars().map(|letter| letters.map(letter).unwrap_or(GlyphId::NOTDEF));
    ids.map(|id| (id, metrics.advance_width(id).unwrap_or(0.0))).collect()
}

pub fn text_width(text: &str, size: u32) -> i32 {
    glyphs(text, size).iter().map(|(_, advance)| advance).sum::<f32>() as i32
}

/// The pixels that a line covers, from its left end and its middle, each with how much of it is covered.
pub fn dots(text: &str, size: u32) -> Vec<(i32, i32, f32)> {
    let Some(font) = &*FONT else { return Vec::new() };
    // Room on every side for accents and overhangs.
    let (margin, em) = (size as i32, size as f32 * EM);
    let mut pen = Pen {
        canvas: Rasterizer::new((text_width(text, size) + 2 * margin) as usize, 2 * margin as usize),
        origin: point(margin as f32, (margin as f32 + em * HALF_A_CAPITAL).round()),
        start: Point::default(),
        at: Point::default(),
    };
    for (id, advance) in glyphs(text, size) {
        if let Some(outline) = font.outline_glyphs().get(id) {
            outline.draw(Size::new(em), &mut pen).ok();
        }
        pen.origin.x += advance;
    }
    let mut dots = Vec::new();
    pen.canvas.for_each_pixel_2d(|x, y, coverage| {
        if coverage > 0.01 {
            dots.push((x as i32 - margin, y as i32 - margin, coverage.min(1.0)));
        }
    });
    dots
}

struct Pen {
    canvas: Rasterizer,
    origin: Point,
    start: Point,
    at: Point,
}

impl Pen {
    /// A font measures upwards, and a picture downwards.
    fn place(&self, x: f32, y: f32) -> Point {
        point(self.origin.x + x, self.origin.y - y)
    }

    /// Returns where the stroke starts and ends.
    fn advance(&mut self, x: f32, y: f32) -> (Point, Point) {
        let to = self.place(x, y);
        (std::mem::replace(&mut self.at, to), to)
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.advance(x, y).1;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.canvas.draw_line(from, to);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.canvas.draw_quad(from, self.place(x1, y1), to);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (from, to) = self.advance(x, y);
        self.canvas.draw_cubic(from, self.place(x1, y1), self.place(x2, y2), to);
    }

    fn close(&mut self) {
        self.canvas.draw_line(self.at, self.start);
    }
}
