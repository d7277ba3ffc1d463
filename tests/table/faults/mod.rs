//! Crashes, outages and bad files: nothing acknowledged is lost, doubled or leaked.

// They send signals.
#![cfg(unix)]

mod budget;
mod crashes;
mod databases;
mod first_contact;
mod gateway;
mod hosting;
mod interactions;
mod load;
mod outbox;
mod payloads;
mod play;
mod process;
mod refusals;
mod registration;
mod removal;
mod upkeep;
mod webhooks;
