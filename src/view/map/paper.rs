//! A sheet of squared paper to draw on, measured in squares, and its PNG.

use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, PremultipliedColorU8, Rect, Transform};

use crate::view::lettering;

const LONGEST_SIDE: f32 = 4_096.0;
/// The time to draw and encode grows with this, so a larger dungeon gets smaller squares.
const MOST_PIXELS: f32 = 3_000_000.0;
const SQUARE_PIXELS: (f32, f32) = (12.0, 44.0);
/// Steps in each of the palette's two ramps.
const STEPS: usize = 32;

/// A picture is drawn in pure grey and pure red, which the palette turns into ink and paper.
#[derive(Clone, Copy, PartialEq)]
pub enum Shade {
    Grey(u8),
    Red(u8),
}

pub const INK: Shade = Shade::Grey(0);
pub const RED: Shade = Shade::Red(0);
pub const ROCK: Shade = Shade::Grey(168);
/// Opaque, and neither black nor white, so that it stands out in both of Discord's themes.
pub const BLANK: Shade = Shade::Grey(208);
pub const UNSEEN_FLOOR: Shade = Shade::Grey(232);
pub const FLOOR: Shade = Shade::Grey(255);
pub const PARTY_FLOOR: Shade = Shade::Red(216);
/// White that the grid does not cross.
pub const WHITE: Shade = Shade::Grey(244);

impl Shade {
    fn colour(self) -> Color {
        match self {
            Self::Grey(light) => Color::from_rgba8(light, light, light, 255),
            Self::Red(light) => Color::from_rgba8(255, light, light, 255),
        }
    }

    fn in_palette(self) -> u8 {
        let pixel = self.colour().to_color_u8();
        in_palette(pixel.red(), pixel.green())
    }
}

fn in_palette(red: u8, green: u8) -> u8 {
    green / 8 + if red.saturating_sub(green) > 24 { STEPS as u8 } else { 0 }
}

fn palette() -> Vec<u8> {
    let blend = |from: [f32; 3], to: [f32; 3], share: f32| {
        [0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * share) as u8)
    };
    let (ink, parchment, white, red) =
        ([34.0, 30.0, 28.0], [226.0, 217.0, 197.0], [255.0, 254.0, 250.0], [196.0, 44.0, 28.0]);
    let (blank, last) = (f32::from(BLANK.in_palette()), STEPS as f32 - 1.0);
    let steps = || (0..STEPS).map(|step| step as f32);
    let greys = steps().map(|step| {
        if step <= blank {
            blend(ink, parchment, step / blank)
        } else {
            blend(parchment, white, (step - blank) / (last - blank))
        }
    });
    greys.chain(steps().map(|step| blend(red, white, step / last))).flatten().collect()
}

/// West, north, east and south.
pub type Edges = [f32; 4];

pub struct Paper {
    pixels: Pixmap,
    /// Pixels along the side of a square.
    pub square: f32,
}

impl Paper {
    pub fn new((width, height): (i32, i32)) -> Option<Self> {
        let (width, height) = (width as f32, height as f32);
        let wanted = (MOST_PIXELS / (width * height)).sqrt().clamp(SQUARE_PIXELS.0, SQUARE_PIXELS.1);
        let square = wanted.min(LONGEST_SIDE / width.max(height)).floor();
        let mut pixels = Pixmap::new((width * square) as u32, (height * square) as u32)?;
        pixels.fill(BLANK.colour());
        Some(Self { pixels, square })
    }

    fn paint(shade: Shade, anti_alias: bool) -> Paint<'static> {
        let mut paint = Paint { anti_alias, ..Paint::default() };
        paint.set_color(shade.colour());
        paint
    }

    /// On whole pixels, so that walls are sharp and all equally thick.
    fn rect(&self, edges: Edges) -> Option<Rect> {
        let [west, north, east, south] = edges.map(|edge| (edge * self.square + 0.501).floor());
        Rect::from_ltrb(west, north, east.max(west + 1.0), south.max(north + 1.0))
    }

    pub fn block(&mut self, edges: Edges, shade: Shade) {
        if let Some(rect) = self.rect(edges) {
            self.pixels.fill_rect(rect, &Self::paint(shade, false), Transform::identity(), None);
        }
    }

    pub fn oval(&mut self, edges: Edges, shade: Shade) {
        if let Some(path) = self.rect(edges).and_then(PathBuilder::from_oval) {
            self.pixels.fill_path(
                &path,
                &Self::paint(shade, true),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn disc(&mut self, (x, y): (f32, f32), radius: f32, shade: Shade) {
        self.oval([x - radius, y - radius, x + radius, y + radius], shade);
    }

    pub fn write(&mut self, text: &str, (x, y): (f32, f32), height: f32, shade: Shade) {
        let size = (height * self.square) as u32;
        let (left, middle) =
            ((x * self.square) as i32 - lettering::text_width(text, size) / 2, (y * self.square) as i32);
        let (ink, width, height) =
            (shade.colour().to_color_u8(), self.pixels.width() as i32, self.pixels.height() as i32);
        for (x, y, coverage) in
            lettering::dots(text, size).into_iter().map(|(x, y, it)| (left + x, middle + y, it))
        {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut self.pixels.pixels_mut()[(y * width + x) as usize];
                // More than the true coverage, which makes the one font bold.
                let mix = |under: u8, over: u8| {
                    (f32::from(under) + (f32::from(over) - f32::from(under)) * coverage.sqrt()) as u8
                };
                let (red, green) = (mix(pixel.red(), ink.red()), mix(pixel.green(), ink.green()));
                *pixel = PremultipliedColorU8::from_rgba(red, green, green, 255).unwrap_or(*pixel);
            }
        }
    }

    /// Rules the grid on whatever is still bare floor, whatever its shape.
    fn rule(&self, indexed: &mut [u8]) {
        let mut ruled: [u8; 2 * STEPS] = std::array::from_fn(|index| index as u8);
        for (floor, line) in
            [(FLOOR, Shade::Grey(192)), (UNSEEN_FLOOR, Shade::Grey(184)), (PARTY_FLOOR, Shade::Red(152))]
        {
            ruled[usize::from(floor.in_palette())] = line.in_palette();
        }
        let square = self.square as usize;
        for (y, row) in indexed.chunks_mut(self.pixels.width() as usize).enumerate() {
            for offset in 0..square.div_ceil(30) {
                let gap = if y % square == offset { 1 } else { square };
                row.iter_mut()
                    .skip(offset)
                    .step_by(gap)
                    .for_each(|index| *index = ruled[usize::from(*index)]);
            }
        }
    }

    pub fn png(self) -> Result<Vec<u8>, png::EncodingError> {
        let (pixels, _) = self.pixels.data().as_chunks::<4>();
        let mut indexed: Vec<_> = pixels.iter().map(|pixel| in_palette(pixel[0], pixel[1])).collect();
        self.rule(&mut indexed);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixels.width(), self.pixels.height());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
        // Most rows repeat the one above.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&indexed)?;
        writer.finish()?;
        Ok(file)
    }
}
