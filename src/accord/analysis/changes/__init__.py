"""What one side changed: by file, by definition, and as a whole."""
