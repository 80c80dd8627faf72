from analysis.scenes import Append, Case

BASE = {
    "tsconfig.json": '{\n// aliases\n"compilerOptions": {"strict": true, "jsx": "preserve", '
    '"paths": {"@/*": ["./src/*"],}},\n}',
    "src/index.ts": 'export * from "./billing"\nexport { default as show } from "./format"',
    "src/aliases.ts": 'export { curried as sum } from "./billing"',
    "src/format.ts": "export default function format(amount: number) { return `${amount}` }",
    "src/globals.d.ts": "declare namespace Host { function log(line: string): void }",
    "src/button.tsx": """
        interface Props { label: string; size?: number }
        export const Button = ({ label }: Props) => null as any
        declare global { namespace JSX { interface IntrinsicElements {} } }
    """,
    "src/billing.ts": """
        import format from "./format"

        export function charge(amount: number, note?: string): number { return amount }

        export interface Options { retries: number; mode?: "fast" | "safe" }
        export function connect(options: Options) {}
        export const curried = (a: number) => (b: number) => a + b

        export interface Gateway {
          send(payload: string): void
        }
        export interface Caller {
          <T>(value: T): T
          <T, U>(value: T, other: U): U
        }

        export class Account {
          constructor(public owner: string) {}
          deposit(amount: number) {}
          static open(): Account { return null! }
        }

        export function fee(a: number): number {
          const b = a
          void b
          return b
        }

        export type Page<T> = T[]

        export const Page = 1
        export type Shape = { kind: "dot" } | { kind: "box" }

        export enum State { Open, Paid }
    """,
}
BILLING = "src/billing.ts"
RENAMED = {BILLING: ("function charge(", "function chargeCard(")}
NO_DEPOSIT = {BILLING: ("deposit(", "payIn(")}
BUTTON = {"src/page.tsx": 'import { Button } from "./button"\nexport const page = <Button label="a" size={1} />'}


def main(names, code=""):
    return {"src/main.ts": f'import {{ {names} }} from "./billing"\n{code}'}


CASES = [
    Case("a renamed function", RENAMED, main("charge"), "broken_reference HIGH charge"),
    Case(
        "a barrel",
        RENAMED,
        {"src/main.ts": 'import * as shop from "."\nshop.charge(1)'},
        "broken_reference HIGH charge",
    ),
    Case(
        "a tsconfig path",
        RENAMED,
        {"app/main.ts": 'import { charge as pay } from "@/billing"'},
        "broken_reference HIGH charge",
    ),
    Case(
        "a compiled suffix",
        RENAMED,
        {"src/main.ts": 'export { charge } from "./billing.js"'},
        "broken_reference HIGH charge",
    ),
    Case(
        "a rename that keeps the export",
        {BILLING: ("export function charge(", "export { pay as charge }\nfunction pay(")},
        main("charge", "charge(1)"),
    ),
    Case(
        "a dropped export",
        {BILLING: ("export function charge", "function charge")},
        main("charge"),
        "broken_reference HIGH charge",
    ),
    Case(
        "a dropped barrel line",
        {"src/index.ts": ('export * from "./billing"', "")},
        {"src/main.ts": 'import { charge } from "./index"'},
        "broken_reference HIGH src/index.ts",
    ),
    Case(
        "a dropped import",
        {BILLING: ('import format from "./format"', "")},
        {BILLING: Append("format(1)")},
        "broken_reference HIGH format",
    ),
    Case(
        "an import added twice",
        {BILLING: ("import format", 'import { Button } from "./button"\nimport format')},
        {BILLING: Append('import { Button } from "./button"')},
        "duplicate_definition HIGH Button",
    ),
    Case(
        "a type beside a value",
        {BILLING: ("export function connect", "export type Fee = 1\nexport function connect")},
        {BILLING: Append("export const Fee = 1")},
    ),
    Case(
        "a default export's parameters",
        {"src/format.ts": ("number)", "number, unit: string)")},
        {"src/main.ts": 'import show from "./format"\nshow(1)'},
        "signature_mismatch HIGH format",
    ),
    Case(
        "a global's parameters",
        {"src/globals.d.ts": ("line: string", "level: number, line: string")},
        {"src/main.ts": 'Host.log("a")'},
        "signature_mismatch HIGH Host.log",
    ),
    Case(
        "a returned function's parameters",
        {BILLING: ("(b: number)", "(b: number, c: number)")},
        main("curried", "curried(1)(2)"),
        "signature_mismatch HIGH curried",
    ),
    Case(
        "a new optional parameter", {BILLING: ("note?: string", "note?: string, fee = 0")}, main("charge", "charge(1)")
    ),
    Case(
        "a changed parameter type",
        {BILLING: ("note?: string", "note?: boolean")},
        main("charge", 'charge(1, "a")'),
        "signature_mismatch HIGH charge",
    ),
    Case(
        "a changed result type",
        {BILLING: ("number { return amount }", "string { return `` }")},
        main("charge", "const due: number = charge(1)"),
        "signature_mismatch HIGH charge",
    ),
    Case(
        "a receiver from a static method",
        NO_DEPOSIT,
        main("Account", "Account.open().deposit(1)"),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a destructured field",
        {BILLING: ("public owner", "public holder")},
        main("Account", "const show = ({ owner }: Account) => owner"),
        "broken_reference HIGH Account.owner",
    ),
    Case(
        "a method made private",
        {BILLING: ("  deposit", "  private deposit")},
        main("Account", 'new Account("a").deposit(1)'),
        "broken_reference HIGH Account.deposit",
    ),
    Case(
        "a method no longer static",
        {BILLING: ("static open", "open")},
        main("Account", "Account.open()"),
        "signature_mismatch HIGH Account.open",
    ),
    Case(
        "a constructor",
        {BILLING: ("owner: string", "owner: string, bank: number")},
        main("Account", 'class Own extends Account { constructor() { super("a") } }'),
        "signature_mismatch HIGH Account",
    ),
    Case(
        "a renamed option",
        {BILLING: ("mode?:", "speed?:")},
        main("connect", 'connect({ retries: 1, mode: "fast" })'),
        "broken_reference HIGH Options.mode",
    ),
    Case(
        "a new required option",
        {BILLING: ("retries: number;", "retries: number; url: string;")},
        main("connect", "connect({ retries: 1 })"),
        "signature_mismatch HIGH Options.url",
    ),
    Case(
        "a new optional option",
        {BILLING: ("retries: number;", "retries: number; url?: string;")},
        main("connect", "connect({ retries: 1 })"),
    ),
    Case(
        "a dropped literal",
        {BILLING: ('"fast" | "safe"', '"slow" | "safe"')},
        main("connect", 'connect({ retries: 1, mode: "fast" })'),
        "signature_mismatch HIGH Options.mode",
    ),
    Case(
        "a new interface member",
        {BILLING: ("  send(", "  close(): void\n  send(")},
        main("Gateway", "class Own implements Gateway { send() {} }"),
        "signature_mismatch HIGH Gateway.close",
    ),
    Case("a renamed prop", {"src/button.tsx": ("size?", "scale?")}, BUTTON, "broken_reference HIGH Props.size"),
    Case(
        "a new required prop",
        {"src/button.tsx": ("label: string;", "label: string; tone: string;")},
        BUTTON,
        "signature_mismatch HIGH Props.tone",
    ),
    Case(
        "a new variant",
        {BILLING: ("Open, Paid", "Open, Paid, Void")},
        main(
            "State",
            "function f(s: State) { switch (s) { case State.Open: case State.Paid: return;\n"
            "default: const n: never = s } }",
        ),
        "signature_mismatch HIGH State.Void",
    ),
    Case(
        "a function made async, and a new return in it",
        {BILLING: ("function fee(a: number): number", "async function fee(a: number): Promise<number>")},
        {BILLING: ("  return b\n", "  if (b) return 1\n  return b\n")},
    ),
    Case(
        "a new type parameter",
        {BILLING: ("Page<T>", "Page<T, U>")},
        main("Page", "let page: Page<string>"),
        "signature_mismatch HIGH Page",
    ),
    Case(
        "a new type parameter with a default",
        {BILLING: ("Page<T>", "Page<T, U = T>")},
        main("Page", "let page: Page<string>"),
    ),
    Case(
        "an alias in a barrel",
        {BILLING: ("(a: number) =>", "(a: number, z: number) =>")},
        {"src/main.ts": 'import { sum } from "./aliases"\nsum(1)'},
        "signature_mismatch HIGH curried",
    ),
    Case(
        "a default export in a barrel",
        {"src/format.ts": ("number)", "number, unit: string)")},
        {"src/main.ts": 'import { show } from "."\nshow(1)'},
        "signature_mismatch HIGH format",
    ),
    Case(
        "a type that leaves its value behind",
        {BILLING: ("export type Page<T> = T[]", "")},
        main("Page", "let page: Page<string>"),
        "broken_reference HIGH Page",
    ),
    Case(
        "a new member of a union",
        {BILLING: ('{ kind: "box" }', '{ kind: "box" } | { kind: "line" }')},
        main("Shape", 'function f(it: Shape): number { switch (it.kind) { case "dot": case "box": return 1 } }'),
        "signature_mismatch HIGH Shape",
    ),
    Case(
        "a new member of a union and a default",
        {BILLING: ('{ kind: "box" }', '{ kind: "box" } | { kind: "line" }')},
        main("Shape", 'function f(it: Shape) { switch (it.kind) { case "dot": case "box": default: } }'),
    ),
]
