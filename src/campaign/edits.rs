//! The way back from one JSON value to another, in as little as changed.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Step {
    Field(String),
    Item(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Was {
    Absent,
    Value(Value),
    /// The `count` items at `from` in a list have taken the place of `items`.
    Items {
        from: usize,
        count: usize,
        items: Vec<Value>,
    },
}

/// A place in a record, and what was there. The empty path is the record itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit(Vec<Step>, Was);

/// A list lacks the items that an edit was to replace.
#[derive(Debug)]
pub struct Misfit;

impl Edit {
    /// Puts back a whole record, or with `None` removes it.
    pub fn whole(record: Option<Value>) -> Self {
        Self(Vec::new(), record.map_or(Was::Absent, Was::Value))
    }

    /// The edits that turn `after` into `before`, when applied in order.
    pub fn between(before: &Value, after: &Value) -> Vec<Self> {
        let mut finder = Finder::default();
        finder.compare(before, after);
        finder.found
    }

    /// A field whose holder has since gone, by a change that undo does not keep, stays gone.
    pub fn apply(self, record: &mut Option<Value>) -> Result<(), Misfit> {
        let Self(mut path, was) = self;
        let value = match was {
            Was::Absent => None,
            Was::Value(value) => Some(value),
            Was::Items { from, count, items } => {
                let Some(list) = find(record, &path) else { return Ok(()) };
                let list = list.as_array_mut().filter(|list| from.saturating_add(count) <= list.len());
                list.ok_or(Misfit)?.splice(from..from + count, items);
                return Ok(());
            }
        };
        let Some(last) = path.pop() else {
            *record = value;
            return Ok(());
        };
        match (find(record, &path), last, value) {
            (Some(Value::Object(fields)), Step::Field(name), Some(value)) => drop(fields.insert(name, value)),
            (Some(Value::Object(fields)), Step::Field(name), None) => drop(fields.shift_remove(&name)),
            (Some(Value::Array(items)), Step::Item(at), Some(value)) => {
                *items.get_mut(at).ok_or(Misfit)? = value
            }
            _ => {}
        }
        Ok(())
    }

    pub fn removes_the_record(&self) -> bool {
        self.0.is_empty() && self.1 == Was::Absent
    }

    /// The record that it puts back, if it puts back a whole one.
    pub fn whole_record(&self) -> Option<&Value> {
        if let (Was::Value(record), true) = (&self.1, self.0.is_empty()) { Some(record) } else { None }
    }

    /// Whether its path goes through a field of this name, at any depth.
    pub fn passes_through(&self, field: &str) -> bool {
        self.0.iter().any(|step| matches!(step, Step::Field(name) if name == field))
    }

    /// If it puts back this value, it puts back null instead.
    pub fn erase(&mut self, unwanted: &Value) {
        if matches!(&self.1, Was::Value(value) if value == unwanted) {
            self.1 = Was::Value(Value::Null);
        }
    }

    pub fn is_within(&self, field: &str) -> bool {
        matches!(self.0.first(), Some(Step::Field(name)) if name == field)
    }

    /// Whether the two touch one field, or one touches what holds the other. An item of a list counts as one
    /// field, since only its place says which item it is. Adding or removing one touches the whole list.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut steps = self.0.iter().zip(&other.0);
        let decisive = steps.find(|(own, theirs)| own != theirs || matches!(own, Step::Item(_)));
        decisive.is_none_or(|(own, theirs)| own == theirs)
    }
}

fn find<'a>(record: &'a mut Option<Value>, path: &[Step]) -> Option<&'a mut Value> {
    path.iter().try_fold(record.as_mut()?, |holder, step| match step {
        Step::Field(name) => holder.get_mut(name),
        Step::Item(at) => holder.get_mut(at),
    })
}

#[derive(Default)]
struct Finder {
    path: Vec<Step>,
    found: Vec<Edit>,
}

impl Finder {
    fn note(&mut self, was: Was) {
        self.found.push(Edit(self.path.clone(), was));
    }

    fn compare_at(&mut self, step: Step, before: Option<&Value>, after: Option<&Value>) {
        self.path.push(step);
        match (before, after) {
            (Some(before), Some(after)) => self.compare(before, after),
            (before, _) => self.note(before.cloned().map_or(Was::Absent, Was::Value)),
        }
        self.path.pop();
    }

    fn compare(&mut self, before: &Value, after: &Value) {
        match (before, after) {
            (Value::Object(before), Value::Object(after)) => {
                for name in before.keys().chain(after.keys().filter(|name| !before.contains_key(*name))) {
                    self.compare_at(Step::Field(name.clone()), before.get(name), after.get(name));
                }
            }
            (Value::Array(before), Value::Array(after)) => self.compare_lists(before, after),
            _ if before != after => self.note(Was::Value(before.clone())),
            _ => {}
        }
    }

    /// Places are those of `before`, since everything to the left is back by the time an edit is applied.
    fn compare_lists(&mut self, mut before: &[Value], mut after: &[Value]) {
        let mut from = 0;
        while !before.is_empty() || !after.is_empty() {
            let (gone, come) = next_match(before, after).unwrap_or((before.len(), after.len()));
            if gone == come {
                for at in 0..gone {
                    self.compare_at(Step::Item(from + at), before.get(at), after.get(at));
                }
            } else {
                self.note(Was::Items { from, count: come, items: before[..gone].to_vec() });
            }
            from += gone + 1;
            before = before.get(gone + 1..).unwrap_or_default();
            after = after.get(come + 1..).unwrap_or_default();
        }
    }
}

/// The nearest places at which two lists hold the same item, preferring those where nothing has moved.
fn next_match(before: &[Value], after: &[Value]) -> Option<(usize, usize)> {
    let reaches = 0..before.len().max(after.len());
    let mut pairs = reaches.flat_map(|far| (0..=far).rev().flat_map(move |near| [(far, near), (near, far)]));
    pairs.find(|(gone, come)| before.get(*gone).is_some_and(|item| after.get(*come) == Some(item)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![Just(Value::Null), (0..3).prop_map(Value::from)];
        leaf.prop_recursive(3, 40, 6, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..7).prop_map(Value::from),
                prop::collection::btree_map(0..3, inner, 0..3).prop_map(|fields| json!(fields)),
            ]
        })
    }

    fn applied(edits: Vec<Edit>, to: Value) -> Result<Option<Value>, Misfit> {
        let mut record = Some(to);
        edits.into_iter().try_for_each(|edit| edit.apply(&mut record)).map(|()| record)
    }

    proptest! {
        #[test]
        fn stored_edits_lead_back_from_any_value_to_any_other(before in value(), after in value()) {
            let stored = json!(Edit::between(&before, &after)).to_string();
            prop_assert_eq!(applied(serde_json::from_str(&stored).unwrap(), after).unwrap(), Some(before));
        }
    }

    #[test]
    fn changes_at_both_ends_of_a_long_list_keep_nothing_of_its_middle() {
        let [before, after] = [0..200, 1..201].map(|items| items.collect::<Value>());
        assert_eq!(
            json!(Edit::between(&before, &after)),
            json!([
                [[], {"items": {"from": 0, "count": 0, "items": [0]}}],
                [[], {"items": {"from": 200, "count": 1, "items": []}}],
            ])
        );
    }

    #[test]
    fn what_changed_outside_undo_stays_as_it_is() {
        let edits = Edit::between(&json!({"a": 1, "b": {"c": 1}}), &json!({"a": 2, "b": {"c": 2}}));
        let restored = applied(edits, json!({"a": 2, "b": null, "d": 3})).unwrap();
        assert_eq!(restored, Some(json!({"a": 1, "b": null, "d": 3})));
    }

    #[test]
    fn an_edit_past_the_end_of_a_list_is_refused() {
        for after in [json!([1, 3]), json!([1, 2, 3])] {
            assert!(applied(Edit::between(&json!([1, 2]), &after), json!([1])).is_err());
        }
    }
}
