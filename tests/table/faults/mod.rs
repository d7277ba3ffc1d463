//! Crashes, outages and bad files: nothing acknowledged is lost, doubled or leaked.
