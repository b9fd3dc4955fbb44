Label = int | float | str | bool
