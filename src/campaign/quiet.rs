//! The hours in which a player is not to be pinged, by the clock on their own wall.

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::{self, Offset, TimeZone};
use serde::{Deserialize, Serialize};

use crate::refusal::Mistake;
use crate::text::{fold, plain_letters, quote};
use crate::wall_clock::UnixTime;

#[derive(Debug, thiserror::Error)]
pub enum Misread {
    #[error("A time of day is like `22:30` or `7am`, not {}.", quote(.0))]
    Hour(String),
    #[error("{} is no time zone. Give a large city near you, like `Europe/Berlin` or `Chicago`, or `UTC+2`.", quote(.0))]
    Zone(String),
}

impl Mistake for Misread {}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quiet {
    pub from: Hour,
    pub until: Hour,
    pub zone: Zone,
    /// A ping is waiting for this moment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_until: Option<UnixTime>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hour(Time);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zone {
    name: String,
    pub rules: TimeZone,
}

impl Quiet {
    /// When the quiet ends, if `now` is within it.
    pub fn ends_after(&self, now: UnixTime) -> Option<UnixTime> {
        let local = self.zone.rules.to_datetime(Timestamp::from_second(now).ok()?);
        let (has_begun, is_over) = (local.time() >= self.from.0, local.time() >= self.until.0);
        let is_quiet = if self.from.0 < self.until.0 { has_begun && !is_over } else { has_begun || !is_over };
        let day = if is_over { local.date().tomorrow().ok()? } else { local.date() };
        // When clocks go back an hour comes twice, and the first may have passed.
        let end = self.zone.rules.to_ambiguous_timestamp(day.to_datetime(self.until.0)).later().ok()?;
        Some(end.as_second()).filter(|end| is_quiet && *end > now)
    }
}

fn time_of_day(typed: &str) -> Option<Time> {
    let typed = match fold(typed).replace(".m.", "m").as_str() {
        "midnight" | "24" | "24:00" => "0".to_owned(),
        "noon" => "12".to_owned(),
        other => other.to_owned(),
    };
    let half =
        [("am", 0), ("pm", 12)].into_iter().find_map(|(mark, at)| Some((typed.strip_suffix(mark)?, at)));
    let digits = half.map_or(&*typed, |(digits, _)| digits);
    let run_together = || digits.split_at_checked(digits.len().checked_sub(2).filter(|at| *at > 0)?);
    let (hour, minute) = digits.split_once([':', '.', 'h']).or_else(run_together).unwrap_or((digits, ""));
    let (hour, minute) = (hour.parse::<i8>().ok()?, if minute.is_empty() { 0 } else { minute.parse().ok()? });
    let hour = match half {
        Some((_, start)) => (1..=12).contains(&hour).then(|| hour % 12 + start)?,
        None => hour,
    };
    Time::new(hour, minute, 0, 0).ok()
}

impl TryFrom<String> for Hour {
    type Error = Misread;

    fn try_from(typed: String) -> Result<Self, Misread> {
        time_of_day(&typed).map(Self).ok_or(Misread::Hour(typed))
    }
}

impl From<Hour> for String {
    fn from(hour: Hour) -> Self {
        hour.0.strftime("%H:%M").to_string()
    }
}

/// What people call their zones. Each stands for a place, so that summer time follows.
const ZONES: [(&str, &str); 8] = [
    ("America/New_York", "et est edt eastern"),
    ("America/Chicago", "ct cst cdt central"),
    ("America/Denver", "mt mst mdt mountain"),
    ("America/Los_Angeles", "pt pst pdt pacific sanfrancisco seattle"),
    ("Europe/London", "bst uk"),
    ("Europe/Berlin", "cet cest"),
    ("Europe/Helsinki", "eet eest"),
    ("Australia/Sydney", "aest aedt"),
];

impl Zone {
    /// Those named after a place. The rest keep no summer time, or count their hours backwards.
    pub fn names() -> impl Iterator<Item = String> {
        let names = tz::db().available().map(|name| name.as_str().to_owned());
        names.filter(|name| name.contains('/') && !name.starts_with("Etc/"))
    }

    fn of_place(typed: &str) -> Option<Self> {
        let typed = plain_letters(typed);
        let known_as = ZONES.iter().find(|(_, words)| words.split(' ').any(|word| word == typed));
        let typed = known_as.map_or(typed, |(place, _)| fold(place));
        let is_meant =
            |name: &String| [name, name.rsplit('/').next().unwrap_or(name)].map(fold).contains(&typed);
        let name = Self::names().find(is_meant)?;
        Some(Self { rules: TimeZone::get(&name).ok()?, name })
    }

    fn of_offset(typed: &str) -> Option<Self> {
        let typed: String = typed.to_uppercase().replace(['−', '–'], "-").split_whitespace().collect();
        let signed = typed.strip_prefix("UTC").or(typed.strip_prefix("GMT")).unwrap_or(&typed);
        let seconds = match signed.split_at_checked(1) {
            None if !typed.is_empty() => 0,
            Some((sign @ ("+" | "-"), length)) => {
                let length = time_of_day(length).filter(|length| length.hour() <= 14)?;
                let seconds = length.duration_since(Time::midnight()).as_secs() as i32;
                if sign == "+" { seconds } else { -seconds }
            }
            _ => return None,
        };
        let offset = Offset::from_seconds(seconds).ok()?;
        let name = if seconds == 0 { "UTC".to_owned() } else { format!("UTC{offset}") };
        Some(Self { name, rules: TimeZone::fixed(offset) })
    }
}

impl TryFrom<String> for Zone {
    type Error = Misread;

    fn try_from(typed: String) -> Result<Self, Misread> {
        Self::of_offset(&typed).or_else(|| Self::of_place(&typed)).ok_or(Misread::Zone(typed))
    }
}

impl From<Zone> for String {
    fn from(zone: Zone) -> Self {
        zone.name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<T: TryFrom<String> + Into<String>>(typed: &str) -> Option<String> {
        T::try_from(typed.to_owned()).ok().map(Into::into)
    }

    #[test]
    fn hours_and_zones_are_read_as_people_type_them() {
        for (typed, hour) in [
            ("22", "22:00"),
            ("7:05", "07:05"),
            ("10 PM", "22:00"),
            ("12am", "00:00"),
            ("12.30 p.m.", "12:30"),
            ("2230", "22:30"),
            ("22h", "22:00"),
            ("Midnight", "00:00"),
        ] {
            assert_eq!(read::<Hour>(typed).as_deref(), Some(hour), "{typed}");
        }
        assert_eq!(["25", "13pm", "7:60", "late", "", "é1"].map(read::<Hour>), [const { None }; 6]);
        for (typed, zone) in [
            ("europe/london", "Europe/London"),
            ("New York", "America/New_York"),
            ("São Paulo", "America/Sao_Paulo"),
            ("utc", "UTC"),
            ("GMT −5", "UTC-05"),
            ("+5:30", "UTC+05:30"),
        ] {
            assert_eq!(read::<Zone>(typed).as_deref(), Some(zone), "{typed}");
            assert_eq!(read::<Zone>(zone).as_deref(), Some(zone));
        }
        assert_eq!(read::<Zone>("PST"), read::<Zone>("Los Angeles"));
        assert!(read::<Zone>("PST").is_some());
        assert_eq!(["IST", "Mordor", "UTC+15", ""].map(read::<Zone>), [const { None }; 4]);
    }

    #[test]
    fn the_quiet_ends_by_the_local_clock_even_on_the_night_that_it_changes() {
        let second = |moment: &str| format!("{moment}:00Z").parse::<Timestamp>().unwrap().as_second();
        for (from, until, now, end) in [
            ("22", "7", "2027-01-10T20:59", None),
            ("22", "7", "2027-01-10T21:00", Some("2027-01-11T06:00")),
            ("22", "7", "2027-01-11T05:59", Some("2027-01-11T06:00")),
            ("22", "7", "2027-01-11T06:00", None),
            ("9", "17", "2027-01-11T12:00", Some("2027-01-11T16:00")),
            ("9", "17", "2027-01-11T20:00", None),
            ("22", "7", "2027-03-27T22:00", Some("2027-03-28T05:00")),
            ("22", "7", "2027-10-30T22:00", Some("2027-10-31T06:00")),
            ("22", "2:30", "2027-03-27T22:00", Some("2027-03-28T01:30")),
            ("22", "2:30", "2027-10-31T01:10", Some("2027-10-31T01:30")),
        ] {
            let [from, until] = [from, until].map(|hour| hour.to_owned().try_into().unwrap());
            let quiet =
                Quiet { from, until, zone: "Berlin".to_owned().try_into().unwrap(), held_until: None };
            assert_eq!(quiet.ends_after(second(now)), end.map(second), "{now}");
        }
    }
}
