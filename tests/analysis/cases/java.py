from analysis.scenes import Case

ROOT = "core/src/main/java/shop"
ACCOUNT, GATEWAY, STATE = (f"{ROOT}/{name}.java" for name in ("Account", "Gateway", "State"))
BASE = {
    ACCOUNT: """
        package shop;

        import java.io.File;
        import java.util.*;
        import java.util.List;

        public class Account {
            public static final int LIMIT = 9;

            public Account(String owner) {}

            public static Account open() { return null; }

            public void deposit(int amount) {}

            public void deposit(String amount, int fee) {}

            public void tag(String[] tags) {}

            public static <T> T load(Class<T> type) { return null; }

            public List<Account> linked() { return null; }

            @Override public String toString() { return ""; }

            protected void audit() {}
        }
    """,
    GATEWAY: "package shop;\n\npublic interface Gateway {\n    void send(String payload);\n}",
    f"{ROOT}/BaseGateway.java": """
        package shop;

        public abstract class BaseGateway implements Gateway {
            public void send(String payload) {}
        }
    """,
    STATE: "package shop;\n\npublic enum State { OPEN, PAID }",
}
NO_DEPOSIT = {ACCOUNT: ("deposit", "payIn")}
CAN_CLOSE = {GATEWAY: ("    void send", "    void close();\n    void send")}


def main(code="", heading="class Main", imports="import shop.*;"):
    return {"app/src/main/java/app/Main.java": f"package app;\n\n{imports}\n\n{heading} {{\n{code}\n}}"}


def run(code):
    return main(f"void run(Account it) {{ {code} }}")


def member(text):
    return {ACCOUNT: ("    protected void audit() {}", f"    protected void audit() {{}}\n\n    {text}")}


OWN_GATEWAY = main("@Override public void send(String payload) {}", "class Main implements Gateway")

CASES = [
    Case(
        "a renamed class",
        {STATE: None, f"{ROOT}/Status.java": "package shop;\n\npublic enum Status { OPEN, PAID }"},
        main("State state;"),
        "broken_reference HIGH State",
    ),
    Case(
        "a class of the same package",
        {STATE: None},
        {"core/src/test/java/shop/It.java": "package shop;\n\nclass It { State state; }"},
        "broken_reference HIGH State",
    ),
    Case(
        "a static import",
        {ACCOUNT: ("LIMIT", "MAX")},
        main(imports="import static shop.Account.LIMIT;"),
        "broken_reference HIGH Account.LIMIT",
    ),
    Case(
        "a dropped import",
        {ACCOUNT: ("import java.io.File;\n", "")},
        member("File file;"),
        "broken_reference HIGH File",
    ),
    Case(
        "a dropped import that a wildcard covers",
        {ACCOUNT: ("import java.util.List;\n", "")},
        member("List<String> names;"),
    ),
    Case("a renamed method", NO_DEPOSIT, run("it.deposit(1);"), "broken_reference HIGH Account.deposit"),
    Case(
        "an element of a list",
        NO_DEPOSIT,
        run("for (var each : it.linked()) each.linked().get(0).deposit(1);"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a method reference",
        {ACCOUNT: ("linked", "joined")},
        run("java.util.function.Consumer<Account> f = Account::linked;"),
        "broken_reference HIGH Account.linked",
    ),
    Case(
        "an inherited method by its bare name",
        {ACCOUNT: ("audit", "review")},
        main('Main() { super("a"); audit(); }', "class Main extends Account"),
        "broken_reference HIGH Account.audit",
    ),
    Case(
        "a dropped override",
        {ACCOUNT: ('@Override public String toString() { return ""; }', "")},
        run("it.toString();"),
    ),
    Case(
        "a method hidden in its package",
        {ACCOUNT: ("public static Account", "static Account")},
        run("Account.open();"),
        "broken_reference HIGH Account.open",
    ),
    Case(
        "a constructor made private",
        {ACCOUNT: ("public Account(", "private Account(")},
        run('new Account("a");'),
        "broken_reference HIGH Account",
    ),
    Case(
        "a method no longer static",
        {ACCOUNT: ("static Account", "Account")},
        run("Account.open();"),
        "signature_mismatch HIGH Account.open",
    ),
    Case(
        "a removed overload",
        {ACCOUNT: ("public void deposit(int amount) {}", "")},
        run("it.deposit(1);"),
        "signature_mismatch HIGH Account.deposit",
    ),
    Case("another overload removed", {ACCOUNT: ("public void deposit(int amount) {}", "")}, run('it.deposit("a", 1);')),
    Case(
        "a changed parameter type",
        {ACCOUNT: ("deposit(int amount)", "deposit(State amount)")},
        run("it.deposit(1);"),
        "signature_mismatch HIGH Account.deposit",
    ),
    Case(
        "a changed result type",
        {ACCOUNT: ("static Account open", "static State open")},
        run("Account other = Account.open();"),
        "signature_mismatch HIGH Account.open",
    ),
    Case(
        "a constructor",
        {ACCOUNT: ("String owner", "String owner, int bank")},
        run('new Account("a");'),
        "signature_mismatch HIGH Account",
    ),
    Case(
        "an array that became varargs",
        {ACCOUNT: ("String[] tags", "String... tags")},
        run("String[] tags = null; it.tag(tags);"),
    ),
    Case(
        "a parent's first constructor",
        {f"{ROOT}/BaseGateway.java": ("    public void", "    public BaseGateway(int port) {}\n    public void")},
        main("Main() {}", "class Main extends BaseGateway"),
        "signature_mismatch HIGH BaseGateway",
    ),
    Case(
        "a receiver from a class literal",
        {ACCOUNT: ("void tag(String[] tags", "void tag(String[] tags, int n")},
        run("Account.load(Account.class).tag(null);"),
        "signature_mismatch HIGH Account.tag",
    ),
    Case("a new interface method", CAN_CLOSE, OWN_GATEWAY, "signature_mismatch HIGH Gateway.close"),
    Case(
        "a new interface method and an anonymous class",
        CAN_CLOSE,
        run("new Gateway() { public void send(String p) {} };"),
        "signature_mismatch HIGH Gateway.close",
    ),
    Case(
        "a new interface method two levels up",
        CAN_CLOSE,
        main(heading="class Main extends BaseGateway"),
        "signature_mismatch HIGH Gateway.close",
    ),
    Case(
        "a new default method", {GATEWAY: ("    void send", "    default void close() {}\n    void send")}, OWN_GATEWAY
    ),
    Case(
        "an override of a removed method",
        {GATEWAY: ("void send(String payload);", "")},
        OWN_GATEWAY,
        "broken_reference HIGH Gateway.send",
    ),
    Case(
        "a new variant",
        {STATE: ("PAID", "PAID, VOID")},
        main("int f(State s) { return switch (s) { case OPEN -> 1; case PAID -> 2; }; }"),
        "signature_mismatch HIGH State.VOID",
    ),
    Case(
        "a new variant and a switch statement",
        {STATE: ("PAID", "PAID, VOID")},
        main("void f(State s) { switch (s) { case OPEN: case PAID: } }"),
    ),
    Case(
        "a method defined twice",
        {ACCOUNT: ("LIMIT = 9;", "LIMIT = 9;\n    void shut(int a) {}")},
        member("void shut(int b) {}"),
        "duplicate_definition HIGH Account.shut",
    ),
    Case(
        "two overloads",
        {ACCOUNT: ("LIMIT = 9;", "LIMIT = 9;\n    void shut(int a) {}")},
        member("void shut(String a) {}"),
    ),
]
