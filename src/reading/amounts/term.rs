//! Groups tokens into the terms of a list: sums of money, counts, names, brackets and punctuation.

use super::coin::Coin;
use super::money::{Context, is_money, listed_amount, money_in};
use super::words::{self, ABBREVIATIONS, MEASURES, PAIRED, Role, VALUABLES};
use crate::reading::prelude::*;

#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub role: Role,
    pub text: &'a str,
    pub follows_a_space: bool,
    /// Of money, a count or a measure.
    pub amount: Option<Formula>,
    /// Of an aside.
    pub inner: Vec<Term<'a>>,
}

impl Term<'_> {
    pub fn is(&self, words: &str) -> bool {
        is_among(self.text, words)
    }

    pub fn is_noun(&self, nouns: &str) -> bool {
        self.role == Role::Name && is_noun_among(self.text, nouns)
    }

    pub fn is_money(&self) -> bool {
        matches!(self.role, Role::Money(_))
    }

    pub fn has_money(&self) -> bool {
        self.is_money() || self.inner.iter().any(Term::has_money)
    }

    pub fn is_separator(&self) -> bool {
        matches!(self.role, Role::Comma | Role::Colon | Role::Break | Role::FullStop | Role::And | Role::Or)
    }

    /// A count that can be more than one.
    pub fn is_several(&self) -> bool {
        matches!(self.role, Role::Count | Role::Times)
            && self.amount.as_ref().is_some_and(|it| it.range().1 > 1)
    }
}

/// Looks at terms as [`Tokens`] does at tokens.
pub trait Terms<'a>: AsRef<[Term<'a>]> {
    fn role(&self, at: usize) -> Option<Role> {
        self.as_ref().get(at).map(|term| term.role)
    }

    fn is(&self, at: usize, words: &str) -> bool {
        self.as_ref().get(at).is_some_and(|term| term.is(words))
    }

    fn has_any(&self, words: &str) -> bool {
        self.as_ref().iter().any(|term| term.is(words))
    }

    fn has_noun(&self, nouns: &str) -> bool {
        self.as_ref().iter().any(|term| term.is_noun(nouns))
    }

    fn has_role(&self, role: Role) -> bool {
        self.as_ref().iter().any(|term| term.role == role)
    }

    /// The last terms, up to this many.
    fn tail(&self, most: usize) -> &[Term<'a>] {
        &self.as_ref()[self.as_ref().len().saturating_sub(most)..]
    }
}

impl<'a> Terms<'a> for [Term<'a>] {}

/// The terms as they were written, on one line.
pub fn written<'a>(terms: impl IntoIterator<Item = &'a Term<'a>>) -> String {
    let spaced = terms.into_iter().flat_map(|it| [if it.follows_a_space { " " } else { "" }, it.text]);
    spaced.collect::<String>().replace('\n', " ").trim().to_owned()
}

pub fn terms(text: &str, context: Context) -> Vec<Term<'_>> {
    group(text, &tokens(text), context)
}

fn group<'a>(text: &'a str, mut rest: &[Token<'a>], context: Context) -> Vec<Term<'a>> {
    let (mut terms, is_aside) = (Vec::<Term>::new(), rest.has(0, |first| first.depth > 0));
    while let Some(first) = rest.first() {
        // `(1d4+1)x10` is an amount, and no aside.
        let aside = rest
            .bracket()
            .filter(|(_, after)| listed_amount(rest).is_none_or(|it| it.1.len() == after.len()));
        let ((role, amount), after) = aside
            .map_or_else(|| next(rest, terms.last(), context), |(_, after)| ((Role::Aside, None), after));
        let inner = aside.map_or(Vec::new(), |(inner, _)| group(text, inner, context));
        let text = &text[first.at..rest[rest.len() - after.len() - 1].end()];
        // In prose, these are what is left of Markdown.
        if context == Context::List || role != Role::Filler || !first.is("* >") {
            terms.push(Term { role, text, follows_a_space: !first.glued, amount, inner });
        }
        rest = after;
    }
    fill_in_coins(&mut terms, is_aside);
    if context == Context::List { terms } else { without_wraps(&terms) }
}

/// The role and amount of the term that the tokens start with, and the tokens after it.
fn next<'t, 'a>(
    tokens: &'t [Token<'a>],
    last: Option<&Term>,
    context: Context,
) -> ((Role, Option<Formula>), &'t [Token<'a>]) {
    let (first, after) = (&tokens[0], &tokens[1..]);
    let follows = |words| last.is_some_and(|it| it.is(words));
    let is_price = last.is_some_and(|it| it.role == Role::Worth) || follows("at");
    if let Some(((amount, coin), rest)) = money_in(tokens, if is_price { Context::Price } else { context }) {
        // Old books weigh things in coins.
        let is_weight = follows("weighs weighing weight") || rest.is(0, "weight");
        return ((if is_weight { Role::Measure } else { Role::Money(coin) }, Some(amount)), rest);
    }
    // A number after one of these names a place, and `each one` counts nothing.
    let is_no_count = follows("p. pg. page room area level no. # dc") || follows("each") && first.is("one");
    if let Some(((role, amount), rest)) = counted(tokens).filter(|_| !is_no_count) {
        return ((role, Some(amount)), rest);
    }
    if let Some(bonus) = bonus(tokens) {
        return ((Role::Bonus(bonus), None), tokens.past(2));
    }
    let is_bullet = first.is("*") && !first.glued && !after.is_glued(0) && context != Context::List;
    let role = match first.text {
        "," | "/" => Role::Comma,
        ":" | "-" => Role::Colon,
        _ if is_bullet || first.is("; \n · • |") => Role::Break,
        "." | "!" | "?" if first.glued || !after.is_glued(0) => Role::FullStop,
        "x" | "X" if is_money(after) => Role::At,
        _ if first.is("one") && follows("each") => Role::Filler,
        _ if first.is("holding") && follows("of") => Role::Name,
        _ => {
            let (word, rest) = tokens.split_at(word_length(tokens));
            return ((words::role(&word.written()), None), rest);
        }
    };
    ((role, None), after)
}

/// A count (`3`, `3x`, `x3`) or a measure (`50 ft`, `10 x 10`).
fn counted<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, (Role, Formula)> {
    if tokens.is(0, "x") {
        let (amount, rest) = listed_amount(&tokens[1..]).filter(|_| !is_money(&tokens[1..]))?;
        return ends_word(rest).then_some(((Role::Times, amount), rest));
    }
    let (amount, rest) = listed_amount(tokens)?;
    let unit = if rest.is_glued(0) { rest.skip("-") } else { rest };
    let after = unit.past(1);
    let (role, rest) = if tokens.skip("a").is(0, "pair") && unit.has(0, |it| it.is_noun(PAIRED)) {
        return None;
    } else if unit.has(0, |it| it.is_noun(MEASURES)) && ends_word(after) {
        (Role::Measure, after)
    } else if unit.is(0, "x") {
        // `10 x 10` is a size, but `10 x 10 gp` is a count and a price.
        let is_size = after.number(0).is_some() && !is_money(after) && (!unit[0].glued || after[0].glued);
        listed_amount(after).filter(|_| is_size).map_or((Role::Times, after), |it| (Role::Measure, it.1))
    } else {
        (Role::Count, Some(rest).filter(|rest| ends_word(rest))?)
    };
    Some(((role, amount), rest))
}

/// `+1`, `-2`, and the `+ 2` that ends a name.
fn bonus(tokens: &[Token]) -> Option<i64> {
    let size = tokens.number(1).filter(|_| tokens.is(0, "+ -") && !is_money(&tokens[1..]))?;
    let is_attached = tokens[1].glued || tokens.is(0, "+") && !tokens.has(2, Token::is_word);
    (is_attached && ends_word(&tokens[2..])).then_some(if tokens.is(0, "-") { -size } else { size })
}

fn is_word_part(token: &Token) -> bool {
    !matches!(token.kind, Kind::Break | Kind::Mark('\0'..='\x7f' | '·' | '•'))
}

/// Whether figures end their word, unlike the 10 of `10'`, `10th`, `10-sided` and `10/12`.
fn ends_word(rest: &[Token]) -> bool {
    let is_fraction = rest.is(0, "/") && rest.number(1).is_some() && !is_money(&rest[1..]);
    let is_joined = rest.is_glued(1) && (is_fraction || rest.is(0, "- .") && rest.has(1, is_word_part));
    !rest.is_glued(0) || !(is_joined || rest.has(0, is_word_part) || rest.is(0, "' \" %"))
}

/// How many tokens make one word, such as `10'`, `1/2`, `B-12` or `St.`
fn word_length(tokens: &[Token]) -> usize {
    let is_inside = |at: &usize| match (tokens[*at].text, tokens.past(at + 1)) {
        _ if !tokens[*at].glued || !is_word_part(&tokens[0]) => false,
        ("-", after) => after.is_glued(0) && after.has(0, is_word_part) && !is_money(after),
        (".", _) if *at == 1 && tokens[0].is(ABBREVIATIONS) => true,
        ("." | "/", after) => tokens[at - 1].is_figures() && after.has(0, |it| it.glued && it.is_figures()),
        _ => is_word_part(&tokens[*at]) || tokens.is(*at, "' \" %"),
    };
    1 + (1..tokens.len()).take_while(is_inside).count()
}

/// Drops the line breaks that a page's edge made, and keeps those between the items of a list.
fn without_wraps<'a>(terms: &[Term<'a>]) -> Vec<Term<'a>> {
    use Role::{Aside, Bonus, Each, Money, Name, Times, Total};
    let separates = |last: &Term, next: &Term| {
        let may_open = !next.text.starts_with(char::is_lowercase) || last.has_money() && next.role == Name;
        matches!(last.role, Name | Money(_) | Aside | Bonus(_) | Each | Times | Total)
            && next.role != Aside
            && may_open
    };
    let is_kept = |at: &usize| {
        terms[*at].text != "\n"
            || terms[..*at].last().zip(terms.get(at + 1)).is_some_and(|it| separates(it.0, it.1))
    };
    (0..terms.len()).filter(is_kept).map(|at| terms[at].clone()).collect()
}

/// Gives a coin to the bare prices of `worth 10, 50 and 100 gp`, and gold to that of `worth 50 each`.
fn fill_in_coins(terms: &mut [Term], is_aside: bool) {
    let mut at = 0;
    while at < terms.len() {
        let cue = at.checked_sub(1).map(|before| terms[before].role);
        let is_listed = |it: &&Term| matches!(it.role, Role::Count | Role::Comma | Role::And);
        let opens = terms[at].role == Role::Count
            && cue.map_or(is_aside, |it| matches!(it, Role::Worth | Role::Colon));
        let end = at + if opens { terms[at..].iter().take_while(is_listed).count() } else { 0 };
        // `(3, 50 gp each)` is a count and a price.
        let is_count = end == at + 2 && terms.role(end + 1) == Some(Role::Each) && cue != Some(Role::Worth);
        // `Trolls: 34, 39, 650 sp` gives their hit points first.
        let are_prices = |coin| {
            coin == Coin::Gp
                || cue != Some(Role::Colon)
                || terms[..at].iter().rev().take(4).any(|it| it.is_noun(VALUABLES))
        };
        let (coin, until) = match terms.role(end) {
            Some(Role::Money(coin))
                if opens && terms[end - 1].role != Role::Count && !is_count && are_prices(coin) =>
            {
                (coin, end)
            }
            _ if opens
                && cue == Some(Role::Worth)
                && !matches!(terms.role(at + 1), Some(Role::Name | Role::Money(_))) =>
            {
                (Coin::Gp, at + 1)
            }
            _ => (Coin::Gp, at),
        };
        for term in terms[at..until].iter_mut().filter(|it| it.role == Role::Count) {
            term.role = Role::Money(coin);
        }
        at = end.max(at + 1);
    }
}
