//! The game libraries against a separate brute force, which follows the rules one die at a time.

mod aos4;
mod arguments;
mod battle;
mod dnd5e;
mod odds;
mod script;
mod w40k10;
mod whfb8;
mod wow;
