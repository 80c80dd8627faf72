"""One module a rule. A rule is given one site, on its own side and in the merge, and says what broke between them."""
