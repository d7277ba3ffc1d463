//! A sum of one kind of coin: `1,200 gp`, `3d6x10 g.p.`, `2.5k gp`, `40 old silver coins`, `SP: 40`, `SP 40`.

use super::amount::{amount_in, number_in};
use super::coin::Coin;
use super::words::{self, COINS, LOCAL_COINS, METALS, NOT_COINS, Role};
use crate::reading::prelude::*;

/// Words that may stand between an amount and its `silver coins`.
const MOST_ADJECTIVES: usize = 2;
/// In prose, this many `silver fish` are a setting's coins. A few might be ornaments.
const LEAST_LOCAL_COINS: i64 = 100;
const LEAST_CROWNS: i64 = 5;

/// What surrounds a sum, which decides whether a metal and a noun are a coin.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    List,
    Prose,
    /// After `worth`, where a metal needs no `pieces`.
    Price,
}

pub fn money_in<'t, 'a>(tokens: &'t [Token<'a>], context: Context) -> Leading<'t, 'a, (Formula, Coin)> {
    if let Some((hundredths, rest)) = fraction(tokens) {
        let (coin, rest) = unit(rest, context)?;
        let copper = hundredths.checked_mul(coin.in_copper())? / 100;
        let coin =
            [coin, Coin::Gp, Coin::Sp, Coin::Cp].into_iter().find(|it| copper % it.in_copper() == 0)?;
        return Some(((fixed(copper / coin.in_copper())?, coin), rest));
    }
    if let Some((amount, rest)) = listed_amount(tokens) {
        let (coin, rest) = local_unit(rest, &amount, context).or_else(|| unit(rest, context))?;
        // The apostrophe of `pieces' worth`, and a dot that ends no sentence.
        let is_own = rest.is_glued(0) && (rest.is(0, "'") || rest.is(0, ".") && rest.has(1, Token::is_lower));
        return Some(((amount, coin), rest.past(is_own.into())));
    }
    let label =
        tokens.first().filter(|it| !it.is_noun(COINS) && (it.text.len() == 2 || tokens.is(1, ":")))?;
    let (coin, value) = (Coin::named(label.text)?, tokens.past(1).skip(":"));
    let (amount, rest) = listed_amount(value)?;
    let is_whole = !rest.has(0, Token::is_word) || rest.is(1, ":") && Coin::named(rest[0].text).is_some();
    (is_whole && !is_money(value)).then_some(((amount, coin), rest))
}

pub fn is_money(tokens: &[Token]) -> bool {
    money_in(tokens, Context::List).is_some()
}

/// In a list, a dash with spaces separates two numbers, as in `Room 3 - 50 gp`.
pub fn listed_amount<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Formula> {
    match number_in(tokens) {
        Some((number, rest)) if rest.is(0, "-") && !rest.is_glued(0) && !rest.is_glued(1) => {
            Some((fixed(number)?, rest))
        }
        _ => amount_in(tokens),
    }
}

pub fn fixed(number: i64) -> Option<Formula> {
    Formula::parse(&number.to_string(), &NoScope).ok()
}

/// Hundredths, from figures that only money is written in: `12.5`, `1 1/2`, `3k`, `1.500`, `2 000`.
fn fraction<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let is_half = |tokens: &[Token]| tokens.head(3).written() == "1/2";
    let (whole, rest) = if is_half(tokens) { (0, tokens) } else { number_in(tokens)? };
    let decimals = rest.number(1).filter(|_| rest.is(0, ".") && rest.is_glued(0) && rest.is_glued(1));
    let (scale, part, rest) = match decimals.map(|decimals| (decimals, rest[1].text.len())) {
        _ if is_half(rest) => (100, 50, rest.past(3)),
        Some((tenths, 1)) => (100, tenths * 10, rest.past(2)),
        Some((hundredths, 2)) => (100, hundredths, rest.past(2)),
        Some((units, 3)) => (100_000, units * 100, rest.past(2)),
        _ if rest.is(0, "k") => (100, 0, rest),
        _ if rest.has(0, |it| it.text.len() == 3 && it.text.starts_with('0')) => {
            (100_000, rest.number(0)? * 100, rest.past(1))
        }
        _ => return None,
    };
    let thousands = if rest.is(0, "k") { 1_000 } else { 1 };
    Some((whole.checked_mul(scale)?.checked_add(part)?.checked_mul(thousands)?, rest.skip("k")))
}

fn unit<'t, 'a>(tokens: &'t [Token<'a>], context: Context) -> Leading<'t, 'a, Coin> {
    let mut rest = if tokens.is_glued(0) { tokens.skip("- \n") } else { tokens };
    if let Some(coin) = Coin::named(&rest.head(3).written()).filter(|_| rest.is(1, ".") && rest.is(2, "p")) {
        // The last dot of `g.p.` also ends the sentence if a capital follows.
        return Some((
            coin,
            if rest.has(4, Token::is_capital) { rest.past(3) } else { rest.past(3).skip(".") },
        ));
    }
    for adjectives in 0..=MOST_ADJECTIVES {
        let (name, after) = rest.split_first().filter(|(name, _)| name.is_word())?;
        let is_plain = name.text.len() <= 3 || name.text.ends_with(['s', 'S']) || name.is_noun(COINS);
        match if name.is("gpv") { Some(Coin::Gp) } else { Coin::named(name.text) } {
            Some(coin) if after.has(0, |next| next.is_noun(COINS)) => return Some((coin, after.past(1))),
            Some(coin)
                if adjectives == 0 && (is_plain || context == Context::Price || !is_material(after)) =>
            {
                return Some((coin, after));
            }
            _ if name.text.len() < 3 || !is_name(name) || name.text.ends_with('s') => return None,
            _ => rest = after,
        }
    }
    None
}

/// A setting's own name for a coin, after its metal: `gold suns`.
fn local_unit<'t, 'a>(tokens: &'t [Token<'a>], amount: &Formula, context: Context) -> Leading<'t, 'a, Coin> {
    let [metal, name, rest @ ..] = tokens else { return None };
    let is_price = context == Context::Price || rest.is(0, "value");
    let least = if name.is("crowns") { LEAST_CROWNS } else { LEAST_LOCAL_COINS };
    let is_likely = name.text.ends_with('s') && (is_price || amount.range().0 >= least);
    let has_price = rest.is(0, "(") || rest.has(0, |it| words::role(it.text) == Role::Worth && !is_price);
    let is_coin = (is_likely || rest.is(0, "value") || name.is_noun(LOCAL_COINS)) && !name.is_noun(NOT_COINS);
    (context != Context::List && metal.is(METALS) && is_name(name) && is_coin && !has_price)
        .then(|| Some((Coin::named(metal.text)?, rest)))?
}

fn is_name(token: &Token) -> bool {
    token.is_word() && words::role(token.text) == Role::Name
}

/// Whether the metal before these tokens is what a thing is made of: `2 gold rings`, `2 gold and jet rings`.
fn is_material(after: &[Token]) -> bool {
    after.has(0, is_name)
        || after.is(0, "and plus") && after.has(1, is_name) && amount_in(&after[1..]).is_none()
}
