//! A RollTable that Foundry has exported, in any of its versions.

use std::collections::HashMap;

use serde_json::Value;

use super::die::TableDie;
use super::draft::Draft;
use super::mentions::OWN_LINK;
use super::printed::{BadTable, TABLE_ROLL, TableDoubt};
use super::span::Span;
use crate::reading::prelude::*;

/// `None` unless the text starts like JSON, after any lines of comment.
pub fn foundry(text: &str) -> Result<Option<Draft>, BadTable> {
    let comments =
        text.split_inclusive('\n').take_while(|line| line.starts_with("//") || line.starts_with('#'));
    let json = &text[comments.map(str::len).sum()..];
    let mut marks = json.chars().filter(|c| !c.is_whitespace());
    if !matches!(marks.next().zip(marks.next()), Some(('{', '"' | '}') | ('[', '{' | '"'))) {
        let is_yaml = ["results:", "_id: "].iter().all(|key| text.lines().any(|line| line.starts_with(key)));
        return if is_yaml { Err(BadTable::FoundryPack) } else { Ok(None) };
    }
    // A compendium's file has a table on each line.
    let values = serde_json::Deserializer::from_str(json).into_iter::<Value>().collect::<Result<Vec<_>, _>>();
    let values = values.map_err(|error| BadTable::BadJson { line: error.line(), column: error.column() })?;
    let all: Vec<_> =
        values.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice)).collect();
    let (mut draft, table) = (Draft::default(), all[0]);
    if all.iter().all(|entry| entry.is_string()) {
        draft.entries = all.iter().map(|entry| (None, words(entry))).collect();
        return Ok(Some(draft));
    }
    // A pack lists its results by id, and keeps them apart.
    let apart: Vec<_> =
        table["embedded"].as_array().into_iter().flatten().chain(all.iter().copied()).collect();
    let apart: HashMap<_, _> = apart.into_iter().filter_map(|it| Some((it["_id"].as_str()?, it))).collect();
    let is_id = |text: &str| text.len() == 16 && text.chars().all(|c| c.is_ascii_alphanumeric());
    let results = table["results"].as_array().ok_or(BadTable::NotFoundry)?.iter();
    let results =
        results.map(|it| it.as_str().filter(|id| is_id(id)).map_or(Some(it), |id| apart.get(id).copied()));
    let results: Vec<_> = results.collect::<Option<_>>().ok_or(BadTable::FoundryPack)?;
    let formula = words(&table["formula"]);
    (draft.die, draft.is_from_foundry) = (TableDie::parse(&formula), true);
    draft
        .doubts
        .extend((draft.die.is_none() && !formula.is_empty()).then_some(TableDoubt::UnreadDie(formula)));
    draft.doubts.extend((table["replacement"] == false).then_some(TableDoubt::DrawnOnce));
    let is_ranged = results.iter().any(|result| range(result).is_some());
    let own_link = format!("[[{}]]", words(&table["name"]));
    for result in results {
        let weight = TABLE_ROLL.clamp(number(&result["weight"]).unwrap_or(1)).max(1);
        let text = entry(result, &table["_id"]).replace(&own_link, OWN_LINK);
        match range(result) {
            Some(span) => draft.entries.push((Some(span), text)),
            None => draft.push_weighted(if is_ranged { 0 } else { weight }, text),
        }
    }
    // Foundry keeps results in the order that they were made.
    draft.entries.sort_by_key(|(span, _)| span.map(|span| span.to));
    draft.skipped.extend(all[1..].iter().filter(|it| it["results"].is_array()).map(|it| words(&it["name"])));
    Ok(Some(draft))
}

fn number(value: &Value) -> Option<i64> {
    value.as_f64().map(|number| number as i64).or_else(|| value.as_str()?.trim().parse().ok())
}

fn range(result: &Value) -> Option<Span> {
    let from = number(&result["range"][0])?;
    Some(Span::new(from, number(&result["range"][1]).unwrap_or(from))).filter(|span| span.from <= span.to)
}

fn words(value: &Value) -> String {
    for_display(&without_references(value.as_str().unwrap_or_default()))
}

fn names_table(reference: &str) -> bool {
    reference.to_ascii_lowercase().contains("table")
}

/// Up to version 12 a result has `text`. Later ones have `name` and `description`.
fn entry(result: &Value, table_id: &Value) -> String {
    let mut parts: Vec<_> =
        [result, &result["name"], &result["text"], &result["description"]].map(words).into();
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    let is_text = result["type"] == 0 || result["type"] == "text";
    let links = ["documentUuid", "documentCollection", "collection"].map(|key| result[key].as_str());
    if let Some(name) = parts.first_mut().filter(|_| !is_text && links.into_iter().flatten().any(names_table))
    {
        let ids =
            ["documentUuid", "documentId", "resultId"].map(|key| result[key].as_str()?.rsplit('.').next());
        let is_own = table_id.is_string() && ids.contains(&table_id.as_str());
        *name = if is_own { OWN_LINK.to_owned() } else { format!("[[{name}]]") };
    }
    parts.join(" — ")
}

/// `@UUID[RollTable.id]{Name}` becomes `[[Name]]`, and a reference to anything else becomes its name.
fn without_references(text: &str) -> String {
    let mut pieces = text.split('@');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_kind =
            |kind: &str| kind.starts_with(char::is_uppercase) && kind.chars().all(char::is_alphabetic);
        let Some((target, after)) = piece
            .split_once(']')
            .filter(|(target, _)| target.split_once('[').is_some_and(|(kind, _)| is_kind(kind)))
        else {
            plain.extend(["@", piece]);
            continue;
        };
        let labelled = after.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, rest) = labelled.unwrap_or((target.rsplit(['[', '.']).next().unwrap_or_default(), after));
        plain.extend(if names_table(target) { ["[[", name, "]]", rest] } else { ["", name, "", rest] });
    }
    plain
}
