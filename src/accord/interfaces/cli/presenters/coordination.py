PRESENTERS: dict[str, object] = {}
