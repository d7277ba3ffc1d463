//! A panel's controls, each with its label and what it does, and how they become a message.

use crate::campaign::offer::Offer;
use crate::game::play::Play;
use crate::ids::{OfferKey, UserId};
use crate::post::{Accent, Button, Form, LONGEST, Menu, MenuItem, Post, pages};
use crate::refusal::Refusable;
use crate::rules::creature::Creature;
use crate::session::offers::{Action, Owner, Terms, in_play};
use crate::session::reply::{FOR_THE_GM, Manner};
use crate::view::buttons::Press;
use crate::view::panel::page::{Page, PageKind, Tag, Tap, tag};
use crate::view::pen::Tell;
use crate::view::working::with;
use std::collections::BTreeMap;

/// Discord's limit on a menu, less one for turning the page.
const CHOICES_AT_ONCE: usize = 24;
const MORE: &str = "more";
/// Stored buttons that a panel repeats.
const MOST_OFFERS: usize = 10;

pub enum Step {
    Go(Page),
    Act(Box<Deed>),
    Undo,
}

pub struct Deed {
    pub action: Action,
    pub manner: Manner,
    pub form: Option<Form>,
    /// The weapon and the target to offer again.
    pub aim: Option<(Tag, Tag)>,
}

pub struct Choice {
    value: String,
    label: String,
    note: Option<String>,
}

struct Control {
    key: Tag,
    label: String,
    kind: Kind,
}

enum Kind {
    Button(Step),
    Menu { choices: Vec<Choice>, most: usize, step: Box<dyn FnOnce(String) -> Step + Send> },
}

pub struct Panel {
    pub page: Page,
    pub text: String,
    pub accent: Accent,
    /// The page that an action leads to.
    pub then: Page,
    controls: Vec<Control>,
    offered: Vec<OfferKey>,
    /// Buttons that answer with a message of their own.
    outer: Vec<Button>,
    /// Every control is stale once this has changed.
    stamp: Option<i64>,
}

impl Choice {
    pub fn new(value: impl Into<String>) -> Self {
        let value = value.into();
        Self { label: value.clone(), value, note: None }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn noted(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    fn key(&self) -> String {
        format!("{:x}", tag(&self.value))
    }
}

impl Step {
    pub fn of(action: Action, manner: Manner, form: Option<Form>) -> Self {
        Self::Act(Box::new(Deed { action, manner, form, aim: None }))
    }

    /// With a public reply.
    pub fn act<T: Tell + 'static>(action: impl FnOnce(&mut Play) -> Refusable<T> + Send + 'static) -> Self {
        Self::of(in_play(|play, _| action(play)), Manner::Public, None)
    }

    pub fn discreetly<T: Tell + 'static>(
        action: impl FnOnce(&mut Play) -> Refusable<T> + Send + 'static,
    ) -> Self {
        Self::of(in_play(|play, _| action(play)), Manner::Discreet, None)
    }

    /// The action is given what was typed into each field, or `None` for one that was left empty.
    pub fn asking<T: Tell + 'static>(
        form: Form,
        manner: Manner,
        action: impl FnOnce(&mut Play, &dyn Fn(usize) -> Option<String>) -> Refusable<T> + Send + 'static,
    ) -> Self {
        Self::of(
            in_play(|play, typed| {
                action(play, &|at| typed.get(at).filter(|it| !it.trim().is_empty()).cloned())
            }),
            manner,
            Some(form),
        )
    }
}

impl Panel {
    pub fn new(page: Page, text: impl Into<String>, accent: Accent) -> Self {
        Self {
            page,
            text: text.into(),
            accent,
            then: page.to(PageKind::Home),
            controls: vec![],
            offered: vec![],
            outer: vec![],
            stamp: None,
        }
    }

    /// An action leaves it open.
    pub fn staying(self) -> Self {
        Self { then: self.page, ..self }
    }

    /// For a page whose controls mean something else in another room.
    pub fn bound_to(self, stamp: i64) -> Self {
        Self { stamp: Some(stamp), ..self }
    }

    pub fn outer_button(&mut self, label: &str, press: Press) {
        self.outer.push(press.button(label));
    }

    fn add(&mut self, key: &str, label: String, kind: Kind) {
        let key = &(key.to_owned() + &with(" ", self.stamp));
        if self.controls.iter().all(|it| it.key != tag(key)) {
            self.controls.push(Control { key: tag(key), label, kind });
        }
    }

    pub fn button(&mut self, label: impl Into<String>, step: Step) {
        self.button_while(label, 0, step);
    }

    /// One that is stale once `stamp` has moved.
    pub fn button_while(&mut self, label: impl Into<String>, stamp: i64, step: Step) {
        let label = label.into();
        self.add(&format!("{label} {stamp}"), label, Kind::Button(step));
    }

    pub fn has(&self, label: &str) -> bool {
        self.controls.iter().any(|it| it.label == label)
    }

    pub fn link(&mut self, label: &str, kind: PageKind) {
        self.button(label, Step::Go(self.page.to(kind)));
    }

    pub fn menu(
        &mut self,
        prompt: impl Into<String>,
        choices: impl IntoIterator<Item = Choice>,
        step: impl FnOnce(String) -> Step + Send + 'static,
    ) {
        self.menu_of(1, prompt, choices, step);
    }

    /// Several choices reach `step` as a comma list.
    pub fn menu_of(
        &mut self,
        most: usize,
        prompt: impl Into<String>,
        choices: impl IntoIterator<Item = Choice>,
        step: impl FnOnce(String) -> Step + Send + 'static,
    ) {
        let (prompt, choices): (String, Vec<_>) = (prompt.into(), choices.into_iter().collect());
        if !choices.is_empty() {
            self.add(&prompt.clone(), prompt, Kind::Menu { choices, most, step: Box::new(step) });
        }
    }

    /// A stored button, which is used up here as it would be on its own message.
    pub fn offer(&mut self, key: OfferKey, Terms { label, action, manner, is_shared, form, .. }: Terms) {
        let accept: Action = Box::new(move |visit, typed| {
            let offered = if is_shared { None } else { visit.play()?.campaign.offers.remove(key) };
            let outcome = action(visit, typed)?;
            if let Some(offered) = offered.filter(|_| visit.notes.reply.asks_first) {
                visit.play()?.campaign.offers.insert(key, offered);
            }
            Ok(outcome)
        });
        self.offered.push(key);
        self.button_while(
            label.trim_end_matches(" (GM)"),
            key.0,
            Step::of(accept, manner, form.map(|(form, _)| form)),
        );
    }

    /// Returns how many there were.
    pub fn offers_to(&mut self, play: &Play, owner: Owner) -> usize {
        let is_treasure = |it: &Offer| matches!(it, Offer::Share | Offer::Bank | Offer::Hoard { .. });
        self.offers_but(play, owner, |it| play.scene().fight.is_some() && is_treasure(it))
    }

    pub fn offers_but(&mut self, play: &Play, owner: Owner, can_wait: impl Fn(&Offer) -> bool) -> usize {
        let here =
            play.campaign.offers.iter().filter(|(_, it)| it.scene == play.scene && !can_wait(&it.offer));
        let own = here.filter_map(|(key, it)| {
            Some((*key, Terms::of(it, play.campaign).filter(|it| it.applies && it.owner == Some(owner))?))
        });
        let mut own: Vec<_> = own.collect();
        // Their keys are random.
        own.sort_by(|(_, a), (_, b)| a.label.cmp(&b.label));
        // That way, starting a fight comes before dropping it.
        if owner == Owner::Gm {
            own.reverse();
        }
        own.into_iter().take(MOST_OFFERS).map(|(key, terms)| self.offer(key, terms)).count()
    }

    /// `None` if the control, or anything chosen from it, is no longer here.
    pub fn step(self, key: Tag, given: Option<&[String]>) -> Option<Step> {
        let (choices, most, step) = match self.controls.into_iter().find(|it| it.key == key)?.kind {
            Kind::Button(step) => return Some(step),
            Kind::Menu { choices, most, step } => (choices, most, step),
        };
        let given = given.filter(|given| (1..=most).contains(&given.len()))?;
        if given.iter().any(|it| it == MORE) {
            let next = if self.page.paged.0 == key { self.page.paged.1 } else { 0 } + CHOICES_AT_ONCE;
            return Some(Step::Go(Page {
                paged: (key, if next < choices.len() { next } else { 0 }),
                ..self.page
            }));
        }
        let values =
            given.iter().map(|key| choices.iter().find(|it| it.key() == *key).map(|it| it.value.as_str()));
        Some(step(values.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    /// `said` is what came of the tap that led here.
    pub fn post(self, user: UserId, taps: u32, said: Option<Post>) -> Post {
        let (said, page) = (said.unwrap_or_default(), self.page);
        let fitted = |text: &str, room, more: &str| {
            let pages = pages(text, room);
            pages.first().cloned().unwrap_or_default() + if pages.len() > 1 { more } else { "" }
        };
        let header = fitted(
            if said.text == FOR_THE_GM { "" } else { &said.text },
            LONGEST / 2,
            "\n… `/log` has any result in full.",
        );
        let body = fitted(&self.text, LONGEST - 10 - header.chars().count(), "\n…");
        let is_repeated = |button: &Button| {
            button.id == Press::Play.to_string()
                || self.offered.iter().any(|key| Press::Offer(*key).to_string() == button.id)
        };
        let buttons = said.buttons.into_iter().filter(|button| !is_repeated(button)).collect();
        let mut post =
            Post { buttons, accent: Some(self.accent), ..Post::text(format!("{header}\n\n{body}").trim()) };
        for Control { key, label, kind } in self.controls {
            let press = Press::Tap(Tap { user, taps, page, control: key });
            let Kind::Menu { choices, most, .. } = kind else {
                post.buttons.push(press.button(&label));
                continue;
            };
            let is_long = choices.len() > CHOICES_AT_ONCE + 1;
            let from =
                if is_long && page.paged.0 == key && page.paged.1 < choices.len() { page.paged.1 } else { 0 };
            let range =
                format!("Page {} of {}", from / CHOICES_AT_ONCE + 1, choices.len().div_ceil(CHOICES_AT_ONCE));
            let more = is_long.then(|| MenuItem {
                value: MORE.to_owned(),
                label: "More…".to_owned(),
                note: Some(range),
            });
            let shown = choices.into_iter().skip(from).take(CHOICES_AT_ONCE + usize::from(!is_long));
            let items = shown
                .map(|it| MenuItem { value: it.key(), label: it.label, note: it.note })
                .chain(more)
                .collect();
            post.menus.push(Menu { id: press.to_string(), prompt: label, items, most });
        }
        post.buttons.extend(self.outer);
        post
    }
}

pub fn names(play: &Play, wanted: impl Fn(&Creature) -> bool) -> Vec<Choice> {
    play.present(wanted).into_iter().map(|id| Choice::new(play.creature(id).name.as_typed())).collect()
}

/// Each band in sight that has any of these, with how many.
pub fn bands(play: &Play, wanted: impl Fn(&Creature) -> bool) -> BTreeMap<String, usize> {
    let mut bands = BTreeMap::new();
    for id in play.present(|it| !it.is_hidden() && wanted(it)) {
        let creature = play.creature(id);
        let Some(foe) = creature.foe() else { continue };
        *bands.entry(foe.band.as_ref().unwrap_or(&creature.name).as_typed().to_owned()).or_default() += 1;
    }
    bands
}
