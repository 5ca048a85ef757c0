"""What every page shares, and the few pages that are the same for everyone."""
