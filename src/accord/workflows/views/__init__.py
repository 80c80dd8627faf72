"""What the dashboard shows. These read the store, which a watcher keeps current, and scan no worktree."""
