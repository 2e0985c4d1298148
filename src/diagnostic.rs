//! Errors and warnings as plain data, while they travel inside the crate.
//! `report::Diagnostic` is the finished, public form.

use crate::source::Span;

/// The broad class of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Text that does not parse.
    Syntax,
    /// An unknown name, library, field or argument name.
    Name,
    /// The wrong kind of value, or the wrong number of arguments.
    Type,
    /// The right kind of value, but an impossible one.
    Domain,
    /// Too large, too deep, too slow, or interrupted.
    Limit,
    /// A failed `assert`.
    Assert,
    /// A file that cannot be read.
    Io,
    /// Legal, but probably not what was meant. It changes no result.
    Warning,
}

impl Kind {
    /// The name that JSON output uses, such as `"syntax"`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Syntax => "syntax",
            Kind::Name => "name",
            Kind::Type => "type",
            Kind::Domain => "domain",
            Kind::Limit => "limit",
            Kind::Assert => "assert",
            Kind::Io => "io",
            Kind::Warning => "warning",
        }
    }
}

/// One stable error or warning code. `help`, the manual and the snapshots all come from these.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
    pub kind: Kind,
    /// The few words at the marked place, unless those of its kind will do.
    pub own_label: &'static str,
    /// What it means and what to do, in a player's words.
    pub about: &'static str,
    /// A script that gives it, or nothing where no short script can.
    pub example: &'static str,
}

impl Code {
    pub fn label(&self) -> &'static str {
        match self.kind {
            _ if !self.own_label.is_empty() => self.own_label,
            Kind::Syntax => "not understood",
            Kind::Name => "unknown",
            Kind::Type => "does not fit",
            Kind::Domain => "impossible",
            Kind::Limit => "too large",
            Kind::Assert => "does not hold",
            Kind::Io => "cannot be read",
            Kind::Warning => "is this meant?",
        }
    }
}

/// Declares codes as constants, and `ALL` to list them:
/// `NAME = Kind "stable-name" at "label", "about", "example";`, where the label may be left out.
macro_rules! codes {
    ($($constant:ident = $kind:ident $name:literal $(at $label:literal)?, $about:literal, $example:expr;)*) => {
        $(pub const $constant: &$crate::diagnostic::Code = &$crate::diagnostic::Code {
            name: $name,
            kind: $crate::diagnostic::Kind::$kind,
            own_label: concat!($($label)?),
            about: $about,
            example: $example,
        };)*
        pub const ALL: &[&$crate::diagnostic::Code] = &[$($constant),*];
    };
}
pub(crate) use codes;

/// A correction. The hint shows the user's own line with `span` replaced, after the label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The reading that it stands for, such as "ten tries". It may be empty.
    pub label: String,
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: &'static Code,
    pub span: Span,
    pub message: String,
    /// Advice in words. The edits follow it in the hint.
    pub advice: Option<String>,
    pub edits: Vec<Edit>,
    /// Other places worth a look, such as the call that led here.
    pub related: Vec<(Span, String)>,
    /// The name of the argument that a function has refused.
    pub argument: Option<String>,
}

/// An error or warning. It is boxed so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Details>);

impl Problem {
    pub fn new(code: &'static Code, span: Span, message: impl Into<String>) -> Problem {
        let message = message.into();
        let (advice, edits, related, argument) = Default::default();
        Problem(Box::new(Details { code, span, message, advice, edits, related, argument }))
    }

    /// A problem found by code that sees only values. The expression around it gives it its span.
    pub fn unplaced(code: &'static Code, message: impl Into<String>) -> Problem {
        Problem::new(code, Span::NOWHERE, message)
    }

    /// Gives it a span, unless it has one.
    pub fn placed(mut self, span: Span) -> Problem {
        if self.span == Span::NOWHERE {
            self.span = span;
        }
        self
    }

    pub fn advise(mut self, advice: impl Into<String>) -> Problem {
        self.advice = Some(advice.into());
        self
    }

    /// Offers a correction, which must run when it is applied.
    pub fn offer(mut self, label: impl Into<String>, span: Span, replacement: impl Into<String>) -> Problem {
        self.edits.push(Edit { label: label.into(), span, replacement: replacement.into() });
        self
    }

    pub fn offer_all(mut self, edits: impl IntoIterator<Item = Edit>) -> Problem {
        self.edits.extend(edits);
        self
    }

    pub fn see_also(mut self, span: Span, label: impl Into<String>) -> Problem {
        self.related.push((span, label.into()));
        self
    }
}

impl std::ops::Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Problem {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
