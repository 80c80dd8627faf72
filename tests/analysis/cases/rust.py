from analysis.scenes import Append, Case

BASE = {
    "Cargo.toml": '[package]\nname = "shop-core"\nedition = "2021"',
    "src/lib.rs": "mod app;\nmod mail;\npub mod billing;\n\npub use mail::*;\npub use billing::*;",
    "src/mail.rs": """
        use super::*;
        use self::post::Stamp;

        mod post {
            pub trait Stamp { fn stamp(&self) {} }
            impl Stamp for super::Mail {}
        }

        pub struct Mail;
    """,
    "src/app.rs": "// Nothing yet.",
    "src/billing/extras.rs": "impl super::Account {\n    pub fn audit(&self) {}\n}",
    "src/billing/mod.rs": """
        use std::collections::HashMap;

        mod extras;

        pub fn charge(amount: u32) -> u32 { amount }

        #[derive(Clone, Default)]
        pub struct Account {
            pub owner: String,
        }

        impl Account {
            pub fn open() -> Option<Self> { None }

            pub fn deposit(&self, amount: u32) {}
        }

        macro_rules! twice { ($it:expr) => { $it * 2 } }

        pub enum State { Open, Paid(u32) }

        impl From<u8> for State { fn from(it: u8) -> Self { todo!() } }

        pub trait Gateway {
            fn send(&self, payload: u8);
        }
    """,
}
BILLING = "src/billing/mod.rs"
RENAMED = {BILLING: ("fn charge", "fn charge_card")}
NEW_FIELD = {BILLING: ("pub owner: String,", "pub owner: String,\n    pub bank: u8,")}
NEW_VARIANT = {BILLING: ("Open, ", "Open, Void, ")}


def app(code):
    return {"src/app.rs": f"use crate::billing::{{self, Account, Gateway, State}};\n\n{code}"}


def run(code):
    return app(f"fn run(state: State) {{ {code} }}")


OWN_GATEWAY = app("struct Own;\n\nimpl Gateway for Own {\n    fn send(&self, payload: u8) {}\n}")

CASES = [
    Case("a renamed function", RENAMED, run("billing::charge(1);"), "broken_reference HIGH charge"),
    Case("a glob re-export", RENAMED, run("super::charge(1);"), "broken_reference HIGH charge"),
    Case("a use inside a macro", RENAMED, run("assert_eq!(billing::charge(1), 1);"), "broken_reference HIGH charge"),
    Case(
        "a use by the crate's name",
        RENAMED,
        {"tests/it.rs": "use shop_core::billing::charge as pay;"},
        "broken_reference HIGH charge",
    ),
    Case(
        "an inline module",
        RENAMED,
        {BILLING: Append("mod tests {\n    use super::*;\n    fn it() { charge(1); }\n}")},
        "broken_reference HIGH charge",
    ),
    Case(
        "a function made private",
        {BILLING: ("pub fn charge", "fn charge")},
        run("billing::charge(1);"),
        "broken_reference HIGH charge",
    ),
    Case(
        "a function kept within the crate",
        {BILLING: ("pub fn charge", "pub(crate) fn charge")},
        run("billing::charge(1);"),
    ),
    Case(
        "a dropped import",
        {BILLING: ("use std::collections::HashMap;\n", "")},
        {BILLING: Append("type Book = HashMap<u8, u8>;")},
        "broken_reference HIGH HashMap",
    ),
    Case(
        "a receiver behind an Option",
        {BILLING: ("deposit", "pay_in")},
        run("if let Some(it) = Account::open() { it.clone().deposit(1); }"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a method in another file",
        {"src/billing/extras.rs": ("&self", "&self, deep: bool")},
        run("Account::open().unwrap().audit();"),
        "signature_mismatch HIGH Account.audit",
    ),
    Case(
        "a method called through its type",
        {BILLING: ("&self, amount: u32", "&self")},
        run("Account::deposit(&Account::default(), 1);"),
        "signature_mismatch HIGH Account.deposit",
    ),
    Case(
        "a changed parameter type",
        {BILLING: ("&self, amount: u32", "&self, amount: bool")},
        run("Account::open().unwrap().deposit(1);"),
        "signature_mismatch HIGH Account.deposit",
    ),
    Case(
        "a new field and a literal",
        NEW_FIELD,
        run("Account { owner: String::new() };"),
        "signature_mismatch HIGH Account.bank",
    ),
    Case(
        "a new field and a literal with a base",
        NEW_FIELD,
        run("Account { owner: String::new(), ..Default::default() };"),
    ),
    Case(
        "a new field and a pattern",
        NEW_FIELD,
        run("let Account { owner } = Account::default();"),
        "signature_mismatch HIGH Account.bank",
    ),
    Case(
        "a new variant",
        NEW_VARIANT,
        run("match state { State::Open => {} State::Paid(_) => {} }"),
        "signature_mismatch HIGH State.Void",
    ),
    Case(
        "a new variant and a catch-all", NEW_VARIANT, run("match state { State::Open | State::Paid(_) => {} _ => {} }")
    ),
    Case(
        "a variant that gains a field",
        {BILLING: ("Open, ", "Open(u8), ")},
        run("let _: State = State::Open;"),
        "signature_mismatch HIGH State.Open",
    ),
    Case(
        "a tuple variant's pattern",
        {BILLING: ("Paid(u32)", "Paid(u32, u8)")},
        run("if let State::Paid(_) = state {}"),
        "signature_mismatch HIGH State.Paid",
    ),
    Case(
        "a new trait method",
        {BILLING: ("    fn send", "    fn close(&self);\n    fn send")},
        OWN_GATEWAY,
        "signature_mismatch HIGH Gateway.close",
    ),
    Case(
        "a second conversion",
        {
            BILLING: (
                "impl From<u8>",
                "impl From<bool> for State { fn from(it: bool) -> Self { Self::Open } }\nimpl From<u8>",
            )
        },
        run("State::from(1u8);"),
    ),
    Case("a new provided method", {BILLING: ("    fn send", "    fn close(&self) {}\n    fn send")}, OWN_GATEWAY),
    Case(
        "a trait method's types",
        {BILLING: ("payload: u8", "payload: u16")},
        OWN_GATEWAY,
        "signature_mismatch HIGH Gateway.send",
    ),
    Case(
        "a method of a bound",
        {BILLING: ("fn send", "fn post")},
        app("fn run<G>(it: &G) where G: Gateway { it.send(1) }"),
        "broken_reference HIGH Gateway.send",
    ),
    Case(
        "a method moved to a blanket implementation",
        {
            BILLING: (
                "pub fn deposit(&self, amount: u32) {}",
                "",
                "payload: u8);\n}",
                "payload: u8) {}\n    fn deposit(&self, amount: u32) {}\n}\n\nimpl<T> Gateway for T {}",
            )
        },
        run("Account::open().unwrap().deposit(1);"),
    ),
    Case(
        "a dropped import of a trait",
        {"src/mail.rs": ("use self::post::Stamp;", "")},
        {"src/mail.rs": Append("fn run(it: &Mail) { it.stamp() }")},
        "broken_reference HIGH Stamp",
    ),
    Case(
        "modules that import each other wholesale",
        RENAMED,
        {"src/mail.rs": Append("fn run() { charge(1); }")},
        "broken_reference HIGH charge",
    ),
    Case(
        "a renamed macro",
        {BILLING: ("macro_rules! twice", "macro_rules! double")},
        {BILLING: Append("const FOUR: u8 = twice!(2);")},
        "broken_reference HIGH twice!",
    ),
    Case(
        "a function defined twice",
        {BILLING: ("mod extras;", "mod extras;\n\nfn fee() {}")},
        {BILLING: Append("fn fee() {}")},
        "duplicate_definition HIGH fee",
    ),
    Case(
        "a method defined in two files",
        {BILLING: ("impl Account {", "impl Account {\n    fn shut(&self) {}")},
        {"src/billing/extras.rs": ("audit(&self) {}", "audit(&self) {}\n    fn shut(&self) {}")},
        "duplicate_definition HIGH Account.shut",
    ),
    Case(
        "a function for each platform",
        {BILLING: ("mod extras;", "mod extras;\n\n#[cfg(unix)]\nfn fee() {}")},
        {BILLING: Append("#[cfg(windows)]\nfn fee() {}")},
    ),
]
