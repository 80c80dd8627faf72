from analysis.scenes import Append, Case

BASE = {
    "billing.js": """
        const path = require("path");

        function charge(card, note) {
          return card.number + (note || "");
        }

        class Account {
          constructor(owner) { this.owner = owner; }
          deposit(amount) {}
        }

        module.exports = { charge, Account };
    """,
    "ledger.js": """
        function Ledger() { this.entries = []; }

        Ledger.prototype.addEntry = function (entry) { this.entries.push(entry); };

        module.exports = Ledger;
    """,
    "tax.mjs": "export const vat = (amount) => amount * 2;\nexport default { rate() {} };",
    "text.js": "exports.shout = function (text) { return text.toUpperCase(); };",
}
RENAMED = {"billing.js": ("charge", "chargeCard")}
CALL = {"main.js": 'const { charge } = require("./billing");\ncharge({}, "a");'}

CASES = [
    Case("a destructured require", RENAMED, CALL, "broken_reference HIGH charge"),
    Case(
        "a member of a required module",
        RENAMED,
        {"main.js": 'const billing = require("./billing");\nbilling.charge({});'},
        "broken_reference HIGH charge",
    ),
    Case(
        "an assigned export",
        {"text.js": ("shout", "yell")},
        {"main.js": 'require("./text").shout("a");'},
        "broken_reference HIGH shout",
    ),
    Case("a deleted module", {"text.js": None}, {"main.js": 'require("./text");'}, "broken_reference HIGH text.js"),
    Case(
        "an ES import",
        {"tax.mjs": ("vat", "duty")},
        {"main.mjs": 'import { vat } from "./tax.mjs";'},
        "broken_reference HIGH vat",
    ),
    Case(
        "a member of a default export",
        {"tax.mjs": ("rate", "share")},
        {"main.mjs": 'import tax from "./tax.mjs";\ntax.rate();'},
        "broken_reference HIGH default.rate",
    ),
    Case(
        "a dropped require",
        {"billing.js": ('const path = require("path");', "")},
        {"billing.js": Append('path.join("a");')},
        "broken_reference HIGH path",
    ),
    Case(
        "a method of a class",
        {"billing.js": ("deposit", "payIn")},
        {"main.js": 'const { Account } = require("./billing");\nnew Account("a").deposit(1);'},
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a method on a prototype",
        {"ledger.js": ("addEntry", "record")},
        {"main.js": 'const Ledger = require("./ledger");\nnew Ledger().addEntry(1);'},
        "broken_reference HIGH Ledger.addEntry",
    ),
    Case(
        "a new parameter that is relied on",
        {"billing.js": ("card, note", "card, note, bank", "card.number", "bank.code")},
        CALL,
        "signature_mismatch HIGH charge",
    ),
    Case(
        "a new parameter that is tested for",
        {"billing.js": ("card, note", "card, note, bank", "card.number", "(bank ? bank.code : 0)")},
        CALL,
    ),
    Case(
        "a new parameter that is only passed on",
        {"billing.js": ("card, note", "card, note, bank", "card.number", "String(bank)")},
        CALL,
        "signature_mismatch MEDIUM charge",
    ),
    Case(
        "a constant declared twice",
        {"billing.js": ("function charge", "const FEE = 1;\n\nfunction charge")},
        {"billing.js": Append("const FEE = 2;")},
        "duplicate_definition HIGH FEE",
    ),
]
