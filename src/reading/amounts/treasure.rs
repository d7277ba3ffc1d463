//! Treasure as a module prints it: coins, priced things and magic, among any other words.

use super::amount::leading_amount;
use super::contents::{each_kind, with_contents_bracketed};
use super::goods::{self, BadGoods, Doubt, Good, Hoard, Thing};
use super::money::Context;
use super::phrase::{phrases, priced_phrases};
use super::price::{Basis, Price, names_coins, price_at, tag_at};
use super::term::{Term, Terms, terms, written};
use super::thing::{UNNAMED, named, priced};
use super::words::*;
use crate::reading::prelude::*;

const LENGTH: Limit = Limit::new("A treasure line's length", 1, 2_000);

/// A line with no treasure in it is a hoard with no goods.
pub fn treasure_line(typed: &str) -> Result<Hoard, BadGoods> {
    LENGTH.check(typed.chars().count())?;
    let text = with_contents_bracketed(&plain(typed));
    let terms = terms(&text, Context::Prose);
    let mut hoard = Hoard::default();
    hoard.read(&terms);
    goods::check(&hoard.goods)?;
    let hoard = without_total(&terms, &hoard).unwrap_or(hoard);
    Ok(Hoard { goods: hoard.goods.into_iter().flat_map(each_kind).collect(), ..hoard })
}

/// The parts alone, if the first sum only announces them: `Hoard of 900 gp: 4,000 sp, 2 gems (250 gp each)`.
fn without_total(terms: &[Term], whole: &Hoard) -> Option<Hoard> {
    let at = terms.iter().position(Term::has_money)?;
    let introduces = |it: &Term| {
        it.role == Role::Colon || it.is("consisting comprising comprised composed made including")
    };
    let start = (at + 1..terms.len().min(at + 8))
        .take_while(|it| !terms[*it].has_money())
        .find(|it| introduces(&terms[*it]))?;
    let mut parts = Hoard { doubts: vec![Doubt::SecondPrice(written(&terms[at..=at]))], ..Hoard::default() };
    parts.read_unpriced(&terms[..at]);
    parts.read(&terms[start + 1..]);
    goods::check(&parts.goods).ok()?;
    let (worth, total) =
        (goods::in_copper(&parts.goods), goods::in_copper(&whole.goods) - goods::in_copper(&parts.goods));
    let is_called_a_total = terms[..start]
        .iter()
        .chain(&terms[at].inner)
        .any(|it| it.role == Role::Total || it.is("hoard comes amounts"));
    let adds_up = (worth - total).abs() <= total / 20;
    (parts.goods.len() > 1 && (adds_up || is_called_a_total && !terms[start].is("including")))
        .then_some(parts)
}

impl Hoard {
    fn read(&mut self, terms: &[Term]) {
        let mut from = 0;
        for at in 0..terms.len() {
            if at >= from && terms[at].has_money() {
                from = self.read_sum(terms, from, at);
            }
        }
        self.read_unpriced(&terms[from..]);
    }

    /// Reads the sum at `at` with the words since `from`, and returns the index where it stopped.
    fn read_sum(&mut self, terms: &[Term], from: usize, at: usize) -> usize {
        let before = &terms[from..at];
        let (aside, inner) = (&terms[at], &terms[at].inner);
        // `900 gp (4,000 sp, 2 gems (250 gp each))` gives a total before its parts.
        if let Some(parts) = terms
            .get(at + 1)
            .filter(|next| aside.is_money() && next.inner.iter().filter(|it| it.has_money()).count() > 1)
            && !parts.inner.has_role(Role::Or)
            && !before.tail(4).iter().any(|it| it.is_noun(VALUABLES) || it.role == Role::Each)
        {
            self.read_unpriced(before);
            self.doubts.push(Doubt::SecondPrice(aside.text.to_owned()));
            self.read(&parts.inner);
            return at + 2;
        }
        if aside.role == Role::Aside && is_a_list(before, inner, from == 0) {
            if !before.is_empty() && inner.len() == 1 {
                self.doubts.push(Doubt::CoinsNotPrice(written(inner)));
            }
            let holds = Term { role: Role::Holds, text: "", inner: Vec::new(), ..aside.clone() };
            self.read(&[before, &[holds], inner].concat());
            return at + 1;
        }
        match price_at(terms, from, at, |it| it.is_noun(VALUABLES)) {
            Some(price) if price.name_end.is_some() => self.read_price_first(terms, from, &price),
            Some(price) => self.read_price_last(terms, from, price),
            None => self.read_coins(terms, from, at),
        }
    }

    fn read_coins(&mut self, terms: &[Term], from: usize, at: usize) -> usize {
        let (before, sum) = (&terms[from..at], written(&terms[at..=at]));
        let Some((tag, span)) = tag_at(terms, from, at) else { return at + 1 };
        let follows_a_price = matches!(self.goods.last(), Some(Good::Thing(Thing { worth: Some(_), .. })));
        let is_offer = terms.is(span.end, "if to");
        self.read_unpriced(before);
        if follows_a_price && (is_offer || before.tail(4).has_role(Role::Or)) {
            self.doubts.push(Doubt::SecondPrice(sum));
            return span.end;
        }
        let sentence =
            before.rsplit(|it| matches!(it.role, Role::FullStop | Role::Break)).next().unwrap_or_default();
        let is_first_of_its_sentence = sentence.len() < before.len() || from == 0;
        let is_unplaced = is_first_of_its_sentence && is_only_spoken_of(sentence, &terms[span.end..]);
        if is_unplaced || may_be_a_price(sentence) && !terms[span.end..].iter().take(2).any(Term::is_money) {
            self.doubts.push(Doubt::CoinsNotPrice(sum.clone()));
        }
        let mut amount = tag.amount;
        if tag.basis == Basis::Each || sentence.has_role(Role::Each) {
            let times = tag.count.or_else(|| holders(sentence));
            match times
                .and_then(|it| Some((Formula::parse(&format!("({amount})*({it})"), &NoScope).ok()?, it)))
            {
                Some((all, times)) => {
                    self.doubts.push(Doubt::CoinsMultiplied { coins: sum, times });
                    amount = all;
                }
                None => self.doubts.push(Doubt::CoinsCountedOnce(sum)),
            }
        }
        self.goods.push(Good::Coins(tag.coin, amount));
        span.end
    }

    /// `3 50 gp gems`, `200 gp worth of furs`.
    fn read_price_first(&mut self, terms: &[Term], from: usize, price: &Price) -> usize {
        let is_count = |it: &Term| matches!(it.role, Role::Count | Role::Times);
        let is_count_after =
            |it: &Term| it.role == Role::Times || matches!(&it.inner[..], [it] if is_count(it));
        let start =
            price.span.start - usize::from(terms[from..price.span.start].last().is_some_and(is_count));
        let end = price.name_end.unwrap_or(price.span.end);
        let end = end + usize::from(terms.get(end).is_some_and(is_count_after));
        self.read_unpriced(&terms[from..start]);
        // `500 gp in gems: 2 rubies (250 gp each)` gives the sum first.
        if terms.role(end) == Some(Role::Colon) && terms[end..].iter().take(12).any(Term::has_money) {
            self.doubts.push(Doubt::SecondPrice(written(&terms[start..end])));
        } else {
            let thing = named(&[&terms[start..price.span.start], &terms[price.span.end..end]].concat());
            let is_for_all = thing.count.is_some() && price.tags.iter().any(|it| it.basis == Basis::All);
            self.doubts.extend(is_for_all.then(|| Doubt::PriceForAll(thing.name.clone())));
            self.goods.extend(priced(&thing, price, &mut self.doubts));
        }
        end
    }

    fn read_price_last(&mut self, terms: &[Term], from: usize, mut price: Price) -> usize {
        let before = &terms[from..price.span.start];
        let phrases = phrases(before);
        let basis = price.tags.first().map_or(Basis::Unstated, |tag| tag.basis);
        let mut subjects = priced_phrases(before, &phrases, basis);
        let is_total = terms[price.span.start].role == Role::Total
            && before.last().is_none_or(|it| it.role == Role::FullStop);
        // `10 old gold coins worth 5 gp each` are curios.
        if let (true, Basis::Each, Some(Good::Coins(_, count))) = (before.len() < 2, basis, self.goods.last())
            && let [.., coins] = &terms[..from]
            && coins.text.ends_with("coins")
            && limits::COUNT.check(count.range().1).is_ok()
        {
            let thing = Thing { name: "rare coins".to_owned(), count: Some(count.clone()), ..named(&[]) };
            self.goods.pop();
            self.goods.extend(priced(&thing, &price, &mut self.doubts));
            return price.span.end;
        }
        if (subjects.is_empty() || is_total) && !self.goods.is_empty() {
            self.read_unpriced(before);
            self.doubts.push(Doubt::SecondPrice(written(&terms[price.span.clone()])));
            return price.span.end;
        }
        if subjects.is_empty() {
            subjects.push(before.len()..before.len());
        }
        self.read_unpriced(&before[..subjects[0].start]);
        for subject in &subjects {
            let words = &before[subject.clone()];
            let mut thing = named(words);
            if basis == Basis::Measure
                && let Some(measure) = words.first().filter(|it| it.role == Role::Measure)
            {
                thing.count = measure.amount.clone();
                let unit = leading_amount(&thing.name)
                    .map(|(_, unit)| unit.trim_start_matches([' ', '-']).to_owned());
                thing.name = unit.filter(|it| !it.is_empty()).unwrap_or(thing.name);
            }
            if thing.name == UNNAMED {
                // `5 gems: 2 worth 10 gp each, 3 worth 50 gp each`.
                thing.name = self.last_name(from == 0 || subject.start > 1).unwrap_or(thing.name);
            }
            // `(100 gp, magical)`
            let remarks = &terms[price.span.start].inner;
            thing.is_magic |= remarks.has_any(ENCHANTED) && !remarks.has_any(NOT_MAGIC);
            thing.remarks.extend(remarks.has_role(Role::Name).then(|| written(remarks)));
            if basis == Basis::Each && thing.count.is_none() {
                thing.count = self.earlier_count(&thing.name);
            }
            if names_coins(words) && basis != Basis::Each {
                self.goods.extend(price.tags.iter().map(|tag| Good::Coins(tag.coin, tag.amount.clone())));
                continue;
            }
            let count = thing.count.as_ref().filter(|it| !it.has_dice()).map(|it| it.range().0);
            if count.is_some() || thing.name.ends_with('s') || is_among(&thing.name, "jewelry jewellery") {
                price.extend(terms, count);
            }
            if words.has_any("he she they you we who what will would")
                || thing.remarks.iter().any(|it| it.starts_with(&thing.name))
            {
                self.doubts.push(Doubt::NameInProse(thing.name.clone()));
            }
            if subjects.len() > 1 {
                price.tags.iter_mut().for_each(|tag| tag.basis = Basis::Unstated);
            }
            self.goods.extend(priced(&thing, &price, &mut self.doubts));
        }
        self.read_unpriced(&before[subjects[subjects.len() - 1].end..]);
        price.span.end
    }

    /// The three of `3 silver urns stand here. The urns are worth 25 gp each.`
    fn earlier_count(&self, name: &str) -> Option<Formula> {
        let noun = name.rsplit(' ').next().filter(|noun| noun.ends_with('s'))?;
        let earlier =
            self.left_over.iter().filter(|phrase| phrase.split(' ').any(|word| is_among(word, noun)));
        earlier.take(2).find_map(|phrase| named(&terms(phrase, Context::Prose)).count)
    }

    /// The name of what was last mentioned, which is either left over or a good.
    fn last_name(&self, is_left_over: bool) -> Option<String> {
        let left =
            self.left_over.last().filter(|_| is_left_over).map(|it| named(&terms(it, Context::Prose)).name);
        left.or_else(|| match self.goods.last()? {
            Good::Thing(thing) => Some(thing.name.clone()),
            Good::Coins(..) => None,
        })
    }
}

/// How many there are to have coins each: the orcs of `4 orcs with 2 spears and 5 sp each`.
fn holders(sentence: &[Term]) -> Option<Formula> {
    let is_holder = |it: &Term| [BEARERS, PURSES, CONTAINERS].iter().any(|nouns| it.is_noun(nouns));
    let counts = || (0..sentence.len()).rev().filter(|&at| sentence[at].is_several());
    let of_holders = counts().find(|&at| sentence[at..].iter().take(4).any(is_holder));
    let at = of_holders.or_else(|| counts().find(|&at| sentence.role(at + 1) == Some(Role::Name)))?;
    sentence[at].amount.clone()
}

/// A sum in a sentence that does not say where it lies, or who has it, may be a fee, a wager or a reward.
fn is_only_spoken_of(before: &[Term], after: &[Term]) -> bool {
    let after =
        &after[..after.iter().take_while(|it| !matches!(it.role, Role::FullStop | Role::Break)).count()];
    let places_it = |it: &Term| {
        it.role == Role::Holds
            || it.is(PLACES)
            || it.is("treasure loot hoard find finds found")
            || [BEARERS, PURSES, CONTAINERS, COINS].iter().any(|nouns| it.is_noun(nouns))
    };
    let is_in_a_list = before.last().is_none_or(Term::is_separator);
    [before, after].iter().any(|words| words.has_any(DEALINGS))
        || !is_in_a_list && before.has_role(Role::Name) && !before.iter().chain(after).any(places_it)
}

/// A sum after `Harp:` or `a mirror,` may be its price.
fn may_be_a_price(before: &[Term]) -> bool {
    let [.., name, gap] = before else { return false };
    let is_holder = name.is_noun(PURSES) || name.is_noun(CONTAINERS) || names_coins(before);
    gap.role == Role::Colon && name.role == Role::Name && !is_holder
        || gap.role == Role::Comma
            && (name.is_noun(VALUABLES)
                || name.role == Role::Name && !is_holder && !before.has_role(Role::Holds))
}

/// Whether brackets hold goods of their own, and not the price of what is before them.
fn is_a_list(before: &[Term], inner: &[Term], is_first: bool) -> bool {
    let parts = || inner.split(Term::is_separator).filter(|part| part.iter().any(Term::has_money));
    let names_goods = |part: &[Term]| {
        let is_counted = part.windows(2).any(|it| it[0].is_several() && it[1].role == Role::Name);
        let is_named = part.is(0, "a an")
            && part.has_noun(VALUABLES)
            && part.has_role(Role::Worth)
            && !before.has_noun(VALUABLES);
        is_counted
            || is_named
            || part.iter().any(|it| it.role == Role::Aside && it.has_money() || it.role == Role::Holds)
    };
    let is_priced = inner.has_role(Role::Worth);
    let has_valuables = parts().filter(|part| part.has_noun(VALUABLES)).count() > 1;
    let mut coins = inner.iter().filter(|it| it.is_money()).map(|it| it.role);
    let is_mixed = coins.next().is_some_and(|first| coins.any(|other| other != first));
    let holds_them = match before.last() {
        Some(last) => {
            let is_fine = |it: &Term| it.is(FINE) || it.is(METALS) || it.is_noun(VALUABLES);
            let is_plain = !before.tail(3).iter().any(is_fine);
            (last.is_noun(PURSES) || last.is_noun("chest strongbox")) && is_plain
                || last.is_noun(CONTAINERS) && is_mixed
                || last.is_noun(BEARERS) && is_plain
        }
        None => is_first,
    };
    let is_detail = before.is_empty() && !is_first;
    !is_detail && (parts().any(names_goods) || has_valuables || holds_them && !is_priced)
}
