from analysis.scenes import Append, Case

BASE = {
    "go.mod": "module example.com/shop/v2\n\ngo 1.18",
    "tax/tax.go": "package tax\n\nconst Rate = 2",
    "tax/zone.go": "package tax\n\ntype Zone struct{}",
    "billing/account.go": """
        package billing

        type Account struct {
            Owner string
            Tags  []Tag
        }

        type Tag struct{ Name string }

        type Savings struct{ *Account }

        func Open() (*Account, error) { return nil, nil }
    """,
    "billing/billing.go": """
        package billing

        import "example.com/shop/v2/tax"

        var first = tax.Rate

        func Charge(amount int) int { return amount }

        var second = tax.Rate

        func (a *Account) Deposit(amount int) {}

        type Gateway interface {
            Send(payload string) error
        }

        type Hook func(amount int)

        func Register(gateway Gateway) {}

        func total(items []int) int {
            sum := len(items)
            half := sum / 2
            third := half / 3
            rest := third - 1
            return rest
        }
    """,
}
ACCOUNT, BILLING = "billing/account.go", "billing/billing.go"
RENAMED = {BILLING: ("Charge", "ChargeCard")}
NO_DEPOSIT = {BILLING: ("Deposit", "PayIn")}


def main(code, rest=""):
    return {"app/app.go": f'package app\n\nimport b "example.com/shop/v2/billing"\n\nfunc run() {{\n{code}\n}}\n{rest}'}


OWN_GATEWAY = main("b.Register(&own{})", "type own struct{}\n\nfunc (o *own) Send(payload string) error { return nil }")

CASES = [
    Case("a renamed function", RENAMED, main("b.Charge(1)"), "broken_reference HIGH Charge"),
    Case(
        "another file of the package",
        RENAMED,
        {"billing/fee.go": "package billing\n\nvar fee = Charge(1)"},
        "broken_reference HIGH Charge",
    ),
    Case(
        "a move within the package",
        {
            BILLING: ("func Charge(amount int) int { return amount }", ""),
            ACCOUNT: Append("func Charge(amount int) int { return amount }"),
        },
        main("b.Charge(1)"),
    ),
    Case(
        "a dropped import",
        {BILLING: ('import "example.com/shop/v2/tax"', "", "tax.Rate", "2")},
        {BILLING: Append("var third = tax.Rate")},
        "broken_reference HIGH tax",
    ),
    Case(
        "an import that neither side's edit leaves a use for",
        {BILLING: ("first = tax.Rate", "first = 1")},
        {BILLING: ("second = tax.Rate", "second = 2")},
        "broken_reference HIGH tax",
    ),
    Case(
        "a moved package",
        {"tax/tax.go": None, "levy/tax.go": "package tax\n\nconst Rate = 2", BILLING: ("v2/tax", "v2/levy")},
        {"app/app.go": 'package app\n\nimport "example.com/shop/v2/tax"\n\nvar x = tax.Rate'},
        "broken_reference HIGH tax/tax.go",
    ),
    Case(
        "a renamed package",
        {ACCOUNT: ("package billing", "package money"), BILLING: ("package billing", "package money")},
        {"billing/fee.go": "package billing"},
        "broken_reference HIGH package billing",
    ),
    Case(
        "a renamed local",
        {BILLING: ("sum", "count")},
        {BILLING: ("return rest", "return rest + sum")},
        "broken_reference HIGH sum",
    ),
    Case(
        "a receiver from two results",
        NO_DEPOSIT,
        main("it, _ := b.Open()\nit.Deposit(1)"),
        "broken_reference HIGH Account.Deposit",
    ),
    Case(
        "a promoted method",
        NO_DEPOSIT,
        main("for _, it := range []b.Savings{} {\nit.Deposit(1)\n}"),
        "broken_reference HIGH Account.Deposit",
    ),
    Case(
        "a field in an elided literal",
        {ACCOUNT: ("Name", "name")},
        main('_ = b.Account{Tags: []b.Tag{{Name: "a"}}}'),
        "broken_reference HIGH Tag.Name",
    ),
    Case(
        "a new field and a keyed literal",
        {ACCOUNT: ("Name string", "Name, Colour string")},
        main('_ = b.Tag{Name: "a"}'),
    ),
    Case(
        "a new field and a literal without keys",
        {ACCOUNT: ("Name string", "Name, Colour string")},
        main('_ = b.Tag{"a"}'),
        "signature_mismatch HIGH Tag.Colour",
    ),
    Case(
        "a field that now holds pointers",
        {ACCOUNT: ("[]Tag", "[]*Tag")},
        main("_ = b.Account{Tags: []b.Tag{}}"),
        "signature_mismatch HIGH Account.Tags",
    ),
    Case(
        "a new parameter",
        {BILLING: ("Charge(amount int", "Charge(amount, fee int")},
        main("b.Charge(1)"),
        "signature_mismatch HIGH Charge",
    ),
    Case(
        "a new variadic parameter",
        {BILLING: ("Charge(amount int", "Charge(amount int, fees ...int")},
        main("b.Charge(1)"),
    ),
    Case(
        "a wider number and a literal",
        {BILLING: ("Deposit(amount int)", "Deposit(amount int64)")},
        main("new(b.Account).Deposit(1)"),
    ),
    Case(
        "a new result",
        {BILLING: ("int { return amount }", "(int, error) { return amount, nil }")},
        main("due := b.Charge(1)\n_ = due"),
        "signature_mismatch HIGH Charge",
    ),
    Case(
        "a new interface method",
        {BILLING: ("    Send(", "    Close()\n    Send(")},
        OWN_GATEWAY,
        "signature_mismatch HIGH Gateway.Close",
    ),
    Case(
        "an interface method's types",
        {BILLING: ("payload string", "payload []byte")},
        OWN_GATEWAY,
        "signature_mismatch HIGH Gateway.Send",
    ),
    Case(
        "a callback's parameters",
        {BILLING: ("Hook func(amount int)", "Hook func(amount int) error")},
        main("var hook b.Hook = func(amount int) {}\n_ = hook"),
        "signature_mismatch HIGH Hook",
    ),
    Case(
        "a file moved to another package",
        {"tax/zone.go": None, "zone/zone.go": BASE["tax/zone.go"]},
        {"tax/map.go": "package tax\n\nvar home = Zone{}"},
        "broken_reference HIGH tax/zone.go",
    ),
    Case(
        "one name in two files",
        {"billing/a.go": "package billing\n\nfunc refund() {}"},
        {"billing/b.go": "package billing\n\nvar refund = 1"},
        "duplicate_definition HIGH refund",
    ),
    Case(
        "one name for two platforms",
        {"billing/a_linux.go": "package billing\n\nfunc refund() {}"},
        {"billing/a_windows.go": "package billing\n\nfunc refund() {}"},
    ),
    Case(
        "two init functions",
        {"billing/a.go": "package billing\n\nfunc init() {}"},
        {"billing/b.go": "package billing\n\nfunc init() {}"},
    ),
]
