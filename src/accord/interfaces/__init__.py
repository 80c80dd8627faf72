"""The ways in. They parse, call an operation and present its result; they hold no rules."""
