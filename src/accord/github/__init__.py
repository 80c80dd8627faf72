"""Pull requests on GitHub, through `gh` and the user's own credentials. Knows no store."""
