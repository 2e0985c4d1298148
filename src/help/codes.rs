//! The errors that come from the command line's options. They stand here so that help can list them.

use crate::diagnostic::codes;

codes! {
    UNKNOWN_SETTING = Name "unknown-setting",
        "`--set NAME=…` replaces the value of a top-level `let`, and the script has none of that name.", "";
    UNWRITABLE_FILE = Io "unwritable-file",
        "A picture or script could not be saved. The message gives the cause; a file that was there is unchanged.", "";
    NOTHING_TO_PLOT = Type "nothing-to-plot",
        "`--plot` and `:plot` draw rolls, comparisons and sweeps, and the results hold none.", "";
}
