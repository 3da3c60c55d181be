collect_ignore = ["from_git"]  # It needs the repository's history. `make upgrades` names it.
