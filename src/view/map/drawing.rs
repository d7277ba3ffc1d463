//! Draws a plan as a printed dungeon. Rock, wall and floor are one shape, each a little smaller than the last.

use super::paper::{BLANK, Edges, FLOOR, INK, PARTY_FLOOR, Paper, RED, ROCK, Shade, UNSEEN_FLOOR, WHITE};
use crate::reading::adventure::model::{Cell, Direction};
use crate::reading::map::grid;
use crate::rules::map::plan::{Area, Doorway, Mark, Plan};

/// In squares, as are all lengths here.
const WALL: f32 = 0.14;
const ROCK_BAND: f32 = 0.5;

fn middle((x, y): Cell) -> (f32, f32) {
    (x as f32 + 0.5, y as f32 + 0.5)
}

fn grown([west, north, east, south]: Edges, by: f32) -> Edges {
    [west - by, north - by, east + by, south + by]
}

fn edges((low, high): (Cell, Cell)) -> Edges {
    [low.0, low.1, high.0 + 1, high.1 + 1].map(|edge| edge as f32)
}

impl Area {
    fn bounds(&self) -> (Cell, Cell) {
        grid::bounds(self.cells.iter().copied()).unwrap_or_default()
    }

    fn is_a_box(&self) -> bool {
        let (low, high) = self.bounds();
        self.cells.len() as i32 == (high.0 - low.0 + 1) * (high.1 - low.1 + 1)
    }

    fn fill(&self, paper: &mut Paper, by: f32, shade: Shade) {
        if self.is_a_box() {
            let fill = if self.is_round { Paper::oval } else { Paper::block };
            return fill(paper, grown(edges(self.bounds()), by), shade);
        }
        for run in self.cells.chunk_by(|left, right| grid::step(*left, Direction::East) == *right) {
            paper.block(grown(edges((run[0], run[run.len() - 1])), by), shade);
        }
    }

    fn centre(&self) -> (f32, f32) {
        let [west, north, east, south] = edges(self.bounds());
        let centre = ((west + east) / 2.0, (north + south) / 2.0);
        let distance = |(x, y): &(f32, f32)| ((x - centre.0).hypot(y - centre.1) * 16.0) as i64;
        let nearest = self.cells.iter().map(|cell| middle(*cell)).min_by_key(distance);
        nearest.filter(|_| !self.is_a_box()).unwrap_or(centre)
    }

    fn floor(&self) -> Shade {
        match self {
            Self { has_party: true, .. } => PARTY_FLOOR,
            Self { is_unseen: true, .. } => UNSEEN_FLOOR,
            _ => FLOOR,
        }
    }

    fn write_label(&self, paper: &mut Paper) {
        // Small squares get larger type, where it fits.
        let height = if grid::is_narrow(&self.cells) { 0.8 } else { (22.0 / paper.square).clamp(1.1, 1.6) };
        if !self.has_party {
            return paper.write(&self.label, self.centre(), height, INK);
        }
        let radius =
            if self.label.is_empty() { 0.33 } else { 0.38 + 0.17 * self.label.chars().count() as f32 };
        paper.disc(self.centre(), radius * height + 0.08, WHITE);
        paper.disc(self.centre(), radius * height, RED);
        paper.write(&self.label, self.centre(), height * 0.9, WHITE);
    }
}

impl Doorway {
    /// From its middle: `ahead` is the way that it faces.
    fn point(&self, ahead: f32, aside: f32) -> (f32, f32) {
        let ((x, y), (east, south)) = (middle(self.cell), grid::step((0, 0), self.facing));
        (x + east as f32 * ahead + south as f32 * aside, y + south as f32 * ahead + east as f32 * aside)
    }

    /// A block across the doorway, between two distances ahead.
    fn across(&self, from: f32, to: f32, half_width: f32) -> Edges {
        let (one, other) = (self.point(from, -half_width), self.point(to, half_width));
        [one.0.min(other.0), one.1.min(other.1), one.0.max(other.0), one.1.max(other.1)]
    }

    /// How far its floor runs back and ahead. A round room does not fill its box, so it runs on to meet one.
    fn reach(&self, round: &[(Cell, Cell)]) -> [f32; 2] {
        let [back, ahead] = [self.facing.opposite(), self.facing].map(|side| {
            let (x, y) = grid::step(self.cell, side);
            let met = round
                .iter()
                .find(|(low, high)| (low.0..=high.0).contains(&x) && (low.1..=high.1).contains(&y));
            0.5 + met.map_or(0.0, |(low, high)| (high.0 - low.0 + 1).min(high.1 - low.1 + 1) as f32 / 2.0)
        });
        let is_shut = matches!(self.mark, Mark::Door | Mark::Locked | Mark::Secret);
        [
            -back,
            if self.is_through {
                ahead
            } else if is_shut {
                0.0
            } else {
                0.5
            },
        ]
    }

    fn draw_mark(&self, paper: &mut Paper) {
        let jambs = |paper: &mut Paper| {
            for side in [-0.45, 0.45] {
                let (x, y) = self.point(0.0, side);
                paper.block(grown([x, y, x, y], 0.12), INK);
            }
        };
        match self.mark {
            Mark::Open => {}
            Mark::Arch => jambs(paper),
            Mark::Door | Mark::Locked => {
                paper.block(self.across(-0.07, 0.07, 0.5), INK);
                paper.block(self.across(-0.23, 0.23, 0.38), INK);
                paper
                    .block(self.across(-0.14, 0.14, 0.29), if self.mark == Mark::Door { WHITE } else { INK });
            }
            Mark::Secret => {
                paper.block(self.across(-0.07, 0.07, 0.5), INK);
                paper.block(self.across(-0.4, 0.4, 0.32), WHITE);
                paper.write("S", self.point(0.0, 0.0), 1.1, RED);
            }
            Mark::Portcullis => {
                [-0.29, 0.0, 0.29].into_iter().for_each(|aside| paper.disc(self.point(0.0, aside), 0.1, INK));
            }
            // The steps narrow as they go down.
            Mark::StairsUp | Mark::StairsDown => {
                for (step, ahead) in [-0.36, -0.12, 0.12, 0.36].into_iter().enumerate() {
                    let depth = if self.mark == Mark::StairsDown { step } else { 3 - step };
                    paper.block(self.across(ahead - 0.05, ahead + 0.05, 0.44 - 0.11 * depth as f32), INK);
                }
            }
        }
    }

    fn write_number(&self, paper: &mut Paper) {
        let Some(number) = self.number else { return };
        let at = self.point(if self.mark == Mark::Open { 0.4 } else { 1.0 }, 0.0);
        paper.disc(at, 0.52, RED);
        paper.disc(at, 0.44, WHITE);
        paper.write(&number.to_string(), at, if number < 10 { 0.95 } else { 0.7 }, RED);
    }
}

/// `None` if the plan is too large for any picture.
pub fn png(plan: &Plan) -> Option<Vec<u8>> {
    let mut paper = Paper::new(plan.size)?;
    let round: Vec<_> = plan.areas.iter().filter(|it| it.is_round).map(Area::bounds).collect();
    let reaches: Vec<_> = plan.doorways.iter().map(|doorway| (doorway, doorway.reach(&round))).collect();
    for (by, shade) in [(ROCK_BAND, ROCK), (WALL, INK)] {
        plan.areas.iter().for_each(|area| area.fill(&mut paper, by, shade));
        reaches.iter().for_each(|(it, [back, ahead])| paper.block(it.across(*back, *ahead, 0.5 + by), shade));
    }
    for (doorway, [back, ahead]) in &reaches {
        paper.block(doorway.across(*back, *ahead, 0.5), FLOOR);
        if !doorway.is_through && doorway.mark == Mark::Open {
            // It runs on, out of sight.
            paper.block(doorway.across(0.0, 0.25, 0.5), UNSEEN_FLOOR);
            paper.block(doorway.across(0.25, 0.5, 0.5), BLANK);
        }
    }
    plan.areas.iter().for_each(|area| area.fill(&mut paper, 0.0, area.floor()));
    plan.doorways.iter().for_each(|doorway| doorway.draw_mark(&mut paper));
    plan.areas.iter().for_each(|area| area.write_label(&mut paper));
    plan.doorways.iter().for_each(|doorway| doorway.write_number(&mut paper));
    paper.png().ok()
}
