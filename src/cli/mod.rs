//! The command line: the only code that touches files and terminals.

mod files;
