//! How far Discord's clock is from this machine's, from the `Date` of its responses.

use reqwest::header::{DATE, HeaderMap};

/// The least and the most that Discord can be ahead, in milliseconds. A date gives only whole seconds, so
/// each response narrows what the others have shown.
#[derive(Default)]
pub struct Skew(Option<(i64, i64)>);

pub fn own_millisecond() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

impl Skew {
    /// Reads a response that has just come, to a request that left at `sent`.
    pub fn note(&mut self, headers: &HeaderMap, sent: i64) {
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        if let Some(date) = headers.get(DATE).and_then(|date| parser.parse_timestamp(date.as_bytes()).ok()) {
            self.narrow(date.as_millisecond() - own_millisecond(), date.as_millisecond() + 1000 - sent);
        }
    }

    fn narrow(&mut self, least: i64, most: i64) {
        let both = self.0.map(|known| (known.0.max(least), known.1.min(most)));
        // If the two ranges do not overlap, one of the clocks has moved.
        self.0 = Some(both.filter(|(least, most)| least <= most).unwrap_or((least, most)));
    }

    /// Zero while this machine's clock may be right. Otherwise the upper bound, so that an interaction's age
    /// is never underestimated.
    pub fn milliseconds(&self) -> Option<i64> {
        self.0.map(|(least, most)| if (least..=most).contains(&0) { 0 } else { most })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_date_narrows_the_skew_until_a_clock_is_set() {
        let mut skew = Skew::default();
        assert_eq!(skew.milliseconds(), None);
        for (least, most, expected) in
            [(-100, 950, 0), (600, 1700, 950), (-300, 750, 750), (-9000, -7900, -7900), (-500, 500, 0)]
        {
            skew.narrow(least, most);
            assert_eq!(skew.milliseconds(), Some(expected));
        }
    }
}
