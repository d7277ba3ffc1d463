//! Charts as PNGs. Type is large enough to read when a phone shrinks the image, and the background is
//! opaque so that Discord's theme cannot swallow the ink.

mod bins;
mod data;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use self::bins::Bins;
pub use self::data::{Bar, Series, Tone};
use super::lettering::{self, text_width};
use crate::markdown::clip;
use crate::refusal::Mistake;

const WIDTH: u32 = 960;
const SPREAD_HEIGHT: u32 = 620;
const MARGIN: i32 = 24;
const TITLE_SIZE: u32 = 44;
const TEXT_SIZE: u32 = 32;
/// The height of the title, and of a row of the legend or a labelled bar.
const TITLE_ROW: u32 = 84;
const ROW: u32 = 56;

const PAPER: RGBColor = RGBColor(250, 249, 246);
const INK: RGBColor = RGBColor(30, 31, 34);
const GRID: RGBColor = RGBColor(220, 219, 215);

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A histogram over whole numbers, in percent.
    Spread(Vec<Series>),
    /// Horizontal bars, from the top down.
    Bars(Vec<Bar>),
}

#[derive(Debug, thiserror::Error)]
pub enum ChartError {
    #[error("the chart has no data")]
    Empty,
    #[error("the embedded font is unreadable")]
    Font,
    #[error("could not draw the chart: {0}")]
    Drawing(String),
    #[error("could not encode the chart: {0}")]
    Encoding(#[from] png::EncodingError),
}

impl Mistake for ChartError {}

impl<E: std::error::Error + Send + Sync> From<DrawingAreaErrorKind<E>> for ChartError {
    fn from(error: DrawingAreaErrorKind<E>) -> Self {
        Self::Drawing(error.to_string())
    }
}

type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
type Drawn = Result<(), ChartError>;

impl Chart {
    pub fn png(&self) -> Result<Vec<u8>, ChartError> {
        if !lettering::is_readable() {
            return Err(ChartError::Font);
        }
        let height = match &self.kind {
            Kind::Spread(_) => SPREAD_HEIGHT,
            Kind::Bars(bars) => TITLE_ROW + ROW * (bars.len() as u32 + 1) + MARGIN as u32,
        };
        let mut pixels = vec![0; (WIDTH * height * 3) as usize];
        self.draw(&BitMapBackend::with_buffer(&mut pixels, (WIDTH, height)).into_drawing_area())?;

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, WIDTH, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    fn draw(&self, page: &Area) -> Drawn {
        page.fill(&PAPER)?;
        let room = WIDTH as i32 - 2 * MARGIN;
        let size = if text_width(&self.title, TITLE_SIZE) <= room { TITLE_SIZE } else { TEXT_SIZE };
        write(page, &fitted(&self.title, size, room), size, HPos::Left, (MARGIN, TITLE_ROW as i32 / 2 + 4))?;
        let (_, body) = page.split_vertically(TITLE_ROW);
        match &self.kind {
            Kind::Spread(series) => self.draw_spread(&body, series),
            Kind::Bars(bars) => self.draw_bars(&body, bars),
        }
    }

    fn draw_spread(&self, area: &Area, series: &[Series]) -> Drawn {
        let bins = Bins::covering(series).ok_or(ChartError::Empty)?;
        let heights: Vec<_> = series.iter().map(|series| bins.percents(series)).collect();
        let overlap = overlap(series);
        let stack = |bin: usize, layers: usize| heights[..layers].iter().map(|row| row[bin]).sum::<f64>();
        let tallest = if overlap {
            heights.iter().flatten().copied().fold(0.0, f64::max)
        } else {
            (0..bins.count).map(|bin| stack(bin, series.len())).fold(0.0, f64::max)
        };
        if series.len() > 1 {
            draw_legend(area, series)?;
        }
        let x_label = match bins.width {
            1 => self.x_label.clone(),
            width => format!("{} (in groups of {})", self.x_label, width * bins.stride),
        };
        let mut plot = ChartBuilder::on(area)
            .margin_top(if series.len() > 1 { ROW } else { 12 })
            .margin_left(MARGIN / 2)
            .margin_right(MARGIN * 2)
            .margin_bottom(MARGIN / 2)
            .x_label_area_size(88)
            .y_label_area_size(128)
            .build_cartesian_2d(0.0..bins.count as f64, 0.0..tallest * 1.06)?;
        let (across, down) = plot.plotting_area().get_pixel_range();
        let (top, foot) = (down.start - area.get_base_pixel().1, down.end - area.get_base_pixel().1);
        for percent in plot.as_coord_spec().y_spec().key_points(6_usize) {
            let y = plot.backend_coord(&(0.0, percent)).1 - area.get_base_pixel().1;
            area.draw(&Rectangle::new([(across.start - 6, y - 1), (across.end, y + 1)], GRID.filled()))?;
            let label = format!("{}%", (percent * 100.0).round() / 100.0);
            write(area, &label, TEXT_SIZE, HPos::Right, (across.start - 10, y))?;
        }
        area.draw(&PathElement::new(
            [(across.start - 1, top), (across.start - 1, foot), (across.end, foot)],
            INK,
        ))?;
        let middle = (across.start + across.end) / 2;
        write(area, &fitted(&x_label, TEXT_SIZE, 740), TEXT_SIZE, HPos::Center, (middle, foot + 70))?;
        write_upwards(area, &fitted(&self.y_label, TEXT_SIZE, 380), TEXT_SIZE, (MARGIN, (top + foot) / 2))?;

        let gap = if bins.count <= 50 { 0.1 } else { 0.0 };
        for (layer, (one, row)) in series.iter().zip(&heights).enumerate() {
            let colour = one.tone.colour();
            let bar = |left, right, foot, top| Rectangle::new([(left, foot), (right, top)], colour.filled());
            let bars = row.iter().enumerate().filter(|&(_, &height)| height > 0.0);
            if !overlap {
                // A bin can straddle two series, so they stack.
                plot.draw_series(bars.map(|(bin, height)| {
                    let (left, foot) = (bin as f64, stack(bin, layer));
                    bar(left + gap, left + 1.0 - gap, foot, foot + height)
                }))?;
            } else if bins.count * series.len() <= 60 {
                let share = (1.0 - 2.0 * gap) / series.len() as f64;
                plot.draw_series(bars.map(|(bin, &height)| {
                    let left = bin as f64 + gap + share * layer as f64;
                    bar(left, left + share, 0.0, height)
                }))?;
            } else {
                // Bars side by side would be too thin, so each series is a tinted outline.
                let outline =
                    |(bin, &height): (usize, &f64)| [(bin as f64, height), (bin as f64 + 1.0, height)];
                let steps: Vec<_> = row.iter().enumerate().flat_map(outline).collect();
                let tint = steps
                    .chunks(2)
                    .map(|top| Rectangle::new([top[0], (top[1].0, 0.0)], colour.mix(0.2).filled()));
                plot.draw_series(tint)?;
                plot.draw_series(
                    steps.windows(2).map(|ends| PathElement::new(ends, colour.stroke_width(5))),
                )?;
            }
        }
        // plotters would put its ticks between whole numbers.
        for (value, position) in bins.ticks() {
            let (x, y) = plot.backend_coord(&(position, 0.0));
            let y = y - area.get_base_pixel().1;
            area.draw(&Rectangle::new([(x - 1, y), (x + 1, y + 8)], INK.filled()))?;
            let text = value.to_string();
            let last_place = WIDTH as i32 - text_width(&text, TEXT_SIZE) / 2 - 4;
            write(area, &text, TEXT_SIZE, HPos::Center, (x.min(last_place), y + 28))?;
        }
        Ok(())
    }

    fn draw_bars(&self, area: &Area, bars: &[Bar]) -> Drawn {
        let widest = |text: fn(&Bar) -> &str, most: i32| {
            let widest = bars.iter().map(|bar| text_width(text(bar), TEXT_SIZE)).max();
            widest.map(|width| width.min(most)).ok_or(ChartError::Empty)
        };
        let (labels, notes) = (widest(|bar| &bar.label, 400)?, widest(|bar| &bar.note, 280)?);
        let left = MARGIN + labels + 16;
        let room = f64::from(WIDTH as i32 - left - notes - 12 - MARGIN);
        let longest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
        let middle = |row: usize| (row as u32 * ROW + ROW / 2) as i32;
        for (row, bar) in bars.iter().enumerate() {
            let (y, right) = (middle(row), left + (bar.value.max(0.0) / longest * room).ceil() as i32);
            write(area, &fitted(&bar.label, TEXT_SIZE, labels), TEXT_SIZE, HPos::Right, (left - 16, y))?;
            if right > left {
                area.draw(&Rectangle::new(
                    [(left, y - 20), (right + 1, y + 20)],
                    bar.tone.colour().filled(),
                ))?;
            }
            write(area, &fitted(&bar.note, TEXT_SIZE, notes), TEXT_SIZE, HPos::Left, (right + 12, y))?;
        }
        area.draw(&Rectangle::new([(left - 2, 0), (left, (bars.len() as u32 * ROW) as i32)], INK.filled()))?;
        // The axes are named in one line, since a narrow column of labels has no room for a heading.
        let names: Vec<_> =
            [&self.x_label, &self.y_label].into_iter().filter(|name| !name.is_empty()).cloned().collect();
        let caption = fitted(&names.join(" · "), TEXT_SIZE, WIDTH as i32 - 2 * MARGIN);
        write(area, &caption, TEXT_SIZE, HPos::Center, (WIDTH as i32 / 2, middle(bars.len()) + 8))
    }
}

/// Whether two series have a value in common.
fn overlap(series: &[Series]) -> bool {
    let mut seen = BTreeSet::new();
    let mut possible = series.iter().flat_map(|series| &series.points).filter(|point| point.1 > 0.0);
    series.len() > 1 && possible.any(|&(value, _)| !seen.insert(value))
}

fn draw_legend(area: &Area, series: &[Series]) -> Drawn {
    let (mut x, y) = (MARGIN, 18);
    for (index, one) in series.iter().enumerate() {
        let room = (WIDTH as i32 - x) / (series.len() - index) as i32 - 64;
        let name = fitted(&one.name, TEXT_SIZE, room);
        area.draw(&Rectangle::new([(x, y - 14), (x + 28, y + 14)], one.tone.colour().filled()))?;
        write(area, &name, TEXT_SIZE, HPos::Left, (x + 38, y))?;
        x += text_width(&name, TEXT_SIZE) + 64;
    }
    Ok(())
}

/// Writes a line whose middle is level with `at`.
fn write(area: &Area, text: &str, size: u32, side: HPos, at: (i32, i32)) -> Drawn {
    let left = match side {
        HPos::Left => at.0,
        HPos::Center => at.0 - text_width(text, size) / 2,
        HPos::Right => at.0 - text_width(text, size),
    };
    ink(area, text, size, |x, y| (left + x, at.1 + y))
}

/// Writes a line that reads upwards, centred on `at`.
fn write_upwards(area: &Area, text: &str, size: u32, at: (i32, i32)) -> Drawn {
    let foot = at.1 + text_width(text, size) / 2;
    ink(area, text, size, |x, y| (at.0 + y, foot - x))
}

fn ink(area: &Area, text: &str, size: u32, place: impl Fn(i32, i32) -> (i32, i32)) -> Drawn {
    for (x, y, coverage) in lettering::dots(text, size) {
        area.draw_pixel(place(x, y), &INK.mix(coverage.into()))?;
    }
    Ok(())
}

/// The text, cut with an ellipsis if it is wider than the room.
fn fitted(text: &str, size: u32, room: i32) -> String {
    let mut cuts = (1..=120).rev().map(|most| clip(text, most));
    cuts.find(|cut| text_width(cut, size) <= room).unwrap_or_default()
}
