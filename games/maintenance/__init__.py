"""What keeps a site in order: the audit, background work and the demo."""
